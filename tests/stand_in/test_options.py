"""Callgrind's options, requests and callgrind_control, in both ways of running the collector."""

import re
import subprocess
from pathlib import Path

import pytest
from support import (
    ARCH,
    SOURCE,
    VGPROF,
    Callgrind,
    Profile,
    build,
    profile,
    run,
    valgrind,
    vgprof,
    write,
)
from support.commands import environment
from support.harnesses import PROGRAMS

UNIT = 20_000  # the instructions of WORK(1)


@pytest.fixture(scope="module")
def family(tmp_path_factory):
    output = tmp_path_factory.mktemp("family") / "family"
    inline_atomics = ["-mno-outline-atomics"] if ARCH == "arm64" else []
    return build(PROGRAMS / "family.c", "-O1", "-pthread", *inline_atomics, output=output)


def own_units(path):
    own = Callgrind(path).own
    return {name: n for name in own if (n := round(own[name]["Ir"] / UNIT)) and "t_" in name[:2]}


@pytest.mark.parametrize(
    "option, expected",
    [
        ("--fn-skip=t_le*", {"t_relay": 30}),
        ("--separate-callers=1", {"t_relay't_family": 20, "t_leaf't_relay": 10}),
        ("--separate-callers2=t_leaf", {"t_relay": 20, "t_leaf't_relay't_family": 10}),
    ],
)
def test_reshaped_calls_are_callgrind_s_and_the_stacks_stay_real(family, option, expected):
    for tool in ("callgrind", "vgprof"):
        valgrind(option, f"--callgrind-out-file={tool}", family, tool=tool)
        assert own_units(f"{tool}.1") == expected
    assert Profile("vgprof.1").work()["main;t_family;t_relay;t_leaf"] == 10


def test_a_skipped_object_is_part_of_its_callers(family):
    plain = profile(family, "child").body
    (libc,) = {path for path in plain.objects.values() if "/libc." in path}
    skipped = profile(family, "child", options=[f"--obj-skip={libc}"]).body
    assert libc not in skipped.objects.values()
    assert skipped.totals["Ir"] == pytest.approx(plain.totals["Ir"], rel=0.001)


def test_atomics_and_system_calls_go_to_the_code_that_makes_them(family):
    valgrind("--collect-bus=yes", "--collect-systime=usec", "--vgprof-out-file=out", family)
    assert Callgrind("out.1").own["t_leaf"]["Ge"] == 7
    last = Callgrind("out")
    waiting = last.arcs["t_family", "t_waiter"]
    assert waiting["sysCount"] == 3
    assert waiting["sysTime"] >= 3 * 10_000
    assert "sysTime : sysTime (elapsed us)" in last.header["event"]
    Profile("out").check_sums()


def test_combined_dumps_are_parts_of_one_file(family):
    Path("out").write_text("of an earlier run")
    valgrind("--combine-dumps=yes", "--dump-after=t_leaf", "--vgprof-out-file=out", family, "child")
    text = Path("out").read_text()
    assert text.startswith("# callgrind format\n")
    assert re.findall(r"^(?:version|part): \d", text, re.M) == ["version: 1", "part: 1", "part: 2"]
    assert list(Path().iterdir()) == [Path("out")]
    total = sum(map(int, re.findall(r"^totals: (\d+)", text, re.M)))
    assert f"{total:,}" in vgprof("report", "out").stdout
    Path("cut").write_text(text[:-40])
    assert "cut short" in vgprof("report", "cut", status=2).stderr


def test_dumps_by_basic_blocks():
    source = "int main(void) { for (volatile int i = 0; i < 5000000; i++); }"
    valgrind("--dump-every-bb=2000000", "--vgprof-out-file=out", build(write("loop.c", source)))
    assert sorted(map(str, Path().glob("out*"))) == ["out", "out.1", "out.2"]
    assert "Trigger: --dump-every-bb=2000000" in Callgrind("out.2").header["desc"]


def test_addresses_without_lines(family):
    options = ["--dump-instr=yes", "--dump-line=no", "--compress-pos=no"]
    valgrind(*options, "--vgprof-out-file=out", family, "child")
    text = Path("out").read_text()
    assert "\npositions: instr\n" in text
    own = re.findall(r"^(?:0x[0-9a-f]+|0) (\d+)", re.sub(r"(?m)^calls=.*\n.*", "", text), re.M)
    assert sum(map(int, own)) == int(re.search(r"^totals: (\d+)", text, re.M)[1])


def test_a_plt_entry_can_be_a_function():
    source = "#include <unistd.h>\nint main(void) { for (int i = 0; i < 9; i++) getppid(); }"
    program = build(write("plt.c", source), "-Wl,-z,now")
    calls = profile(program, options=["--skip-plt=no"]).body.calls
    (entry,) = (callee for caller, callee in calls if caller == "main")
    assert entry.startswith("plt+0x")
    assert calls["main", entry] == calls[entry, "getppid"] == 9


def test_cachegrind_s_requests():
    source = """
        #include <valgrind/valgrind.h>
        #include "probe.h"
        #define REQUEST(n) \
            VALGRIND_DO_CLIENT_REQUEST_STMT(VG_USERREQ_TOOL_BASE('C', 'G') + n, 0, 0, 0, 0, 0)
        FRAME void t_inside(void) { WORK(2); }
        FRAME void t_outside(void) { WORK(5); }
        int main(void) { t_outside(); REQUEST(0); t_inside(); REQUEST(1); t_outside(); }
    """
    result = profile(build(write("requests.c", source), "-O1"), options=["--instr-atstart=no"])
    assert result.work() == {"main;t_inside": 2}


def test_the_manual_has_each_option_that_is_refused():
    table = (SOURCE / "docs/callgrind.md").read_text().split("| Refused |")[1].split("\n\n")[0]
    documented = set(re.findall(r"`(--[\w-]+)`", table))
    source = (SOURCE / "vgprof/tool/base/callgrind_options.c").read_text()
    assert documented == set(re.findall(r'\{"(--[\w-]+)",', source))
    assert "vgprof lacks: " in valgrind("--cycle-estimation=yes", "true", status=1).stderr


@pytest.mark.unemulated
@pytest.mark.parametrize("launcher", ["run -q", "as-callgrind valgrind -q --tool=callgrind"])
def test_callgrind_control(launcher):
    source = """
        #include <poll.h>
        #include <unistd.h>
        #include "probe.h"
        FRAME void t_await(void)
        {
            WORK(3);
            KEEP(write(1, "\\n", 1));
            while (!poll(&(struct pollfd){0, POLLIN}, 1, 5)) continue;
        }
        int main(void) { t_await(); return 0; }
    """
    program = build(write("waiting.c", source), "-O1")
    prefix = f"--vgdb-prefix={Path.cwd()}/pipe"
    options = [prefix, "--vgdb-poll=10", "--callgrind-out-file=out"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "env": environment()}
    with subprocess.Popen([VGPROF, *launcher.split(), *options, program], **pipes) as process:
        process.stdout.readline()
        assert str(program) in run("callgrind_control", prefix).stdout
        stack = run("callgrind_control", prefix, "-e", "-b").stdout
        assert re.search(r"\] +6\d,\d{3} +t_await \(1 x\)\n.* main \(1 x\)", stack), stack
        run("callgrind_control", prefix, "--dump=asked")
        run("callgrind_control", prefix, "--instr=off")
        assert "switched off" in run("callgrind_control", prefix, "-s").stdout
    assert own_units("out.1") == {"t_await": 3}
    assert "Trigger: dump asked" in Callgrind("out.1").header["desc"]

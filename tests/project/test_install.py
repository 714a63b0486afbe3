"""`make install`, `make uninstall` and `make deb`. Nothing here writes outside its directory."""

import os
import re
import shutil
from pathlib import Path

import pytest
from support import ARCH, BUILD, SOURCE, VALGRIND, Profile, build, run, vgprof
from support.paths import VALGRIND_TOOL_DIR, configured

VERSION = configured("PACKAGE_VERSION")
COLLECTOR = f"vgprof-{ARCH}-linux"


def make(*arguments):
    return run("make", "-s", "-C", BUILD, *arguments, env={"MAKEFLAGS": None})


def files_under(directory):
    return [path for path in directory.rglob("*") if path.is_symlink() or not path.is_dir()]


def check_profiles(tool_dir, launcher=VALGRIND):
    command = [launcher, "--tool=vgprof", "--vgprof-out-file=out", build("context.c", "-O2")]
    run(*command, env={"VALGRIND_LIB": tool_dir})
    assert sorted(Profile("out").heap().values()) == [100, 900]


@pytest.fixture
def prefix(tmp_path):
    make("install", f"prefix={tmp_path}/prefix")
    return tmp_path / "prefix"


def test_under_a_prefix(prefix):
    check_profiles(prefix / "libexec/vgprof")
    run(prefix / "bin/vgprof", "run", "-o", "by-run", "--", "/bin/true")
    assert Profile("by-run").totals["Ir"] > 0
    assert not [
        path for path in files_under(prefix) if path.resolve().is_relative_to(BUILD / "bin")
    ]
    make("uninstall", f"prefix={prefix}")
    assert files_under(prefix) == []


@pytest.mark.parametrize("compiler, output", [("ldc2", "-of=app"), ("gdc", "-oapp")])
def test_the_d_module_is_imported_as_the_manual_says(prefix, compiler, output):
    manual = (SOURCE / "docs/scripting.md").read_text()
    flags = re.search(r"^ldc2 (.*app\.d)", manual, re.MULTILINE)[1]
    Path("app.d").write_text("import vgprof; int main() { return vgprofIsRunning() ? 7 : 0; }")
    run(compiler, *flags.replace("/usr/local", str(prefix)).split(), output)
    run("./app")
    run(prefix / "bin/vgprof", "run", "-o", "out", "--", "./app", status=7)


def test_an_installed_tree_can_be_moved(prefix):
    moved = prefix.rename(prefix.with_name("some where"))
    run(moved / "bin/vgprof", "run", "-o", "out", "--", "/bin/true")
    assert Profile("out").totals["Ir"] > 0


@pytest.mark.parametrize("tool", ["memcheck", "callgrind"])
def test_valgrinds_other_tools_keep_working(prefix, tool):
    env = {"VALGRIND_LIB": prefix / "libexec/vgprof"}
    assert tool in run(VALGRIND, f"--tool={tool}", "/bin/true", env=env).stderr.lower()


def test_a_private_prefix_touches_nothing_outside_it(tmp_path):
    make("install", f"DESTDIR={tmp_path}/stage", "prefix=/opt/private")
    assert [path.name for path in (tmp_path / "stage").iterdir()] == ["opt"]


@pytest.mark.parametrize("system", ["/usr", "/usr/local"])
def test_a_system_install_puts_the_tool_where_valgrind_looks(tmp_path, system):
    stage = tmp_path / "stage"
    make("install", f"DESTDIR={stage}", f"prefix={system}")
    link = Path(f"{stage}{VALGRIND_TOOL_DIR}/{COLLECTOR}")
    assert link.resolve(strict=True) == Path(f"{stage}{system}/libexec/vgprof/{COLLECTOR}")
    assert not [p for p in files_under(stage) if p.is_symlink() and str(stage) in os.readlink(p)]
    make("uninstall", f"DESTDIR={stage}", f"prefix={system}")
    assert files_under(stage) == []


@pytest.mark.exactness
def test_in_the_directory_of_a_valgrind_that_may_be_of_another_version(prefix):
    """As a system install is after an upgrade. VGPROF_TEST_VALGRIND is that Valgrind's prefix."""
    other = Path(os.environ.get("VGPROF_TEST_VALGRIND", VALGRIND.parents[1]))
    theirs = Path("theirs").absolute()
    shutil.copytree(other / "libexec/valgrind", theirs, copy_function=os.symlink)
    (theirs / COLLECTOR).unlink(missing_ok=True)
    (theirs / COLLECTOR).symlink_to(prefix / "libexec/vgprof" / COLLECTOR)
    check_profiles(theirs, other / "bin/valgrind")


@pytest.mark.parametrize(
    "argument, message",
    [
        ("--host=riscv64-linux-gnu", "amd64 and arm64 Linux only"),
        ("PKG_CONFIG_LIBDIR=/missing", "apt-get install valgrind libglib2.0-dev"),
    ],
)
def test_configure_says_what_is_wrong(argument, message):
    # The sources themselves may be configured in place, which would stop it sooner.
    for name in ("configure", ".aux", "vgprof"):
        Path(name).symlink_to(SOURCE / name)
    assert message in run("./configure", argument, status=1, env={"PKG_CONFIG_PATH": None}).stderr


def test_the_version():
    assert vgprof("--version").stdout == f"vgprof {VERSION}\n"


def test_each_command_has_a_man_page_with_its_options(prefix):
    def page(name):
        done = run(
            "man", "--warnings", name, env={"MANPATH": prefix / "share/man", "MANWIDTH": 200}
        )
        assert done.stderr == ""
        return done.stdout

    overview = page("vgprof")
    assert "--vgprof-out-file" in overview
    commands = re.findall(r"^  (\w+)  +[A-Z]", vgprof("--help").stdout, re.MULTILINE)
    assert "report" in commands
    for command in commands:
        assert f"vgprof-{command}(1)" in overview
        options = set(re.findall(r"--[a-z-]+", vgprof(command, "--help").stdout))
        assert options <= set(re.findall(r"--[a-z-]+", page(f"vgprof-{command}")))


@pytest.mark.parametrize(
    "line, offers",
    [
        ("vgprof rep", ["report"]),
        ("vgprof help exp", ["export"]),
        ("vgprof report --form", ["--format="]),
        ("vgprof report --format=js", ["json"]),
        ("vgprof export --format=p", ["pprof"]),
        ("vgprof report --event=peak", ["peakB", "peakBk"]),
        ("vgprof tree --event=Bi", ["Bi", "Bim"]),
        ("vgprof report vgprof.o", ["vgprof.out.7"]),
        ("vgprof run -- sqlite", ["sqlite3"]),
    ],
)
def test_bash_completion(prefix, line, offers):
    Path("vgprof.out.7").touch()
    script = """
        source /usr/share/bash-completion/bash_completion
        source "$1/share/bash-completion/completions/vgprof"
        COMP_LINE=$2 COMP_POINT=${#2}
        read -ra COMP_WORDS <<<"${2//=/ = }"
        COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
        _vgprof vgprof
        printf '%s\\n' "${COMPREPLY[@]}"
    """
    env = {"PATH": f"{prefix}/bin:/usr/bin"}
    assert (
        sorted(set(run("bash", "-c", script, "bash", prefix, line, env=env).stdout.split()))
        == offers
    )


def test_the_debian_package(tmp_path):
    package = tmp_path / "vgprof.deb"
    make("deb", f"DEB={package}")
    assert run("dpkg-deb", "--field", package, "Version").stdout == f"{VERSION}\n"
    depends = run("dpkg-deb", "--field", package, "Depends").stdout
    assert {"valgrind", "libglib2.0-0", "libc6"} <= set(depends.split())
    run("dpkg-deb", "--extract", package, "root")
    check_profiles(tmp_path / "root/usr/libexec/vgprof")

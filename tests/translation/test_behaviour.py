"""Programs that repair faults, patch their code or are debugged behave as they do natively."""

import re
import subprocess

import pytest
from support import TOOL_DIR, VALGRIND, build, profile, run, valgrind, write
from support.commands import environment

pytestmark = [pytest.mark.translation, pytest.mark.only_on("amd64")]


def check_repair(case, expected, options=()):
    program = build("repairs.c", "-O1", "-Wl,-z,lazy")
    assert run(program, case).stdout == expected
    result = profile(program, case, options=options)
    assert result.process.stdout == expected
    assert result.work() == {"main;t_afterwards": 3}


def test_flags_outlive_a_repaired_fault():
    check_repair("flags", "1010101010")


def test_a_fault_on_the_got_runs_nothing_twice():
    check_repair("got", "moved 0, counted 10")


def test_a_fault_in_a_helper_has_its_own_address():
    check_repair("helper", "2" * 10)


def test_a_call_to_address_1_is_an_ordinary_fault():
    check_repair("ignored", "1" * 10)


@pytest.mark.parametrize("codegen", ["--codegen=fast", "--codegen=vex"])
def test_a_load_faults_though_its_result_is_overwritten(codegen):
    check_repair("probe", "1", [codegen])


@pytest.mark.parametrize("options", [[], ["--cache-sim=yes"], ["--access=yes"]])
def test_a_comparison_of_strings_is_done_again_after_either_fault(options):
    check_repair("comparison", "1" * 10, options)


@pytest.mark.parametrize("case, expected", [("successor", "00 10"), ("plt", "00 11")])
def test_patched_code_runs_as_patched(case, expected):
    program = build("patches.c", "-O1", "-fno-pie", "-no-pie")
    assert run(program, case).stdout == expected
    assert profile(program, case, "announce").process.stdout == expected
    assert profile(program, case, options=["--smc-check=all"]).process.stdout == expected


def test_code_that_runs_into_an_unreadable_page_ends_as_under_any_tool():
    source = write(
        "edge.c",
        """
        #include <signal.h>
        #include <sys/mman.h>
        #include "probe.h"
        enum { PAGE = 4096, NOP = 0x90, ALL = PROT_READ | PROT_WRITE | PROT_EXEC };
        static void *edge;
        /* Valgrind itself faults on the code. A handler that runs must be told the right place. */
        static void check(int signal, siginfo_t *info, void *context)
        {
            const greg_t at = ((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP];
            _Exit(at == (greg_t)edge ? 0 : 99);
        }
        int main(void)
        {
            char *const code = mmap(NULL, 2 * PAGE, ALL, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
            memset(code, NOP, PAGE);
            mprotect(edge = code + PAGE, PAGE, PROT_NONE);
            struct sigaction action = {.sa_sigaction = check, .sa_flags = SA_SIGINFO};
            sigaction(SIGSEGV, &action, NULL);
            ((void (*)(void))(code + PAGE - 6))();
        }
        """,
    )
    program = build(source, "-O1", "-D_GNU_SOURCE")
    run(program)
    valgrind(program, status=valgrind(program, tool="none", status=None).returncode)


def test_control_words_are_emulated_as_under_any_tool():
    program = build("control_words.c", "-O1")

    def words_and_warnings(tool):
        output = valgrind("-q", "--show-emwarns=yes", program, tool=tool).stderr
        return re.findall(r"^\w{4}: .*|(?:Setting|Unmasking|Selection) .*", output, re.MULTILINE)

    expected = words_and_warnings("none")
    assert {"fc00: 7f80 0f7f", "Unmasking SSE FP exceptions"} <= set(expected)
    assert words_and_warnings("vgprof") == expected


@pytest.mark.parametrize("saves", [24, 40])
def test_a_block_of_many_wide_accesses(saves):
    source = write(
        "saves.c",
        f"""
        #include "probe.h"
        FRAME void t_save(char *area, int parts)
        {{
            __asm__ volatile(".rept {saves}; xsave (%0); .endr"
                             : : "r"(area), "a"(parts), "d"(0) : "memory");
        }}
        int main(void) {{ t_save(aligned_alloc(64, 1024), 7); return 0; }}
        """,
    )
    options = ["--access=yes", "--cache-sim=yes", "--branch-sim=yes"]
    written = profile(build(source, "-O1"), options=options).totals["wrB"]
    # Each saves at least the sixteen vector registers, and at most an area of 832 bytes.
    assert saves * 16 * 32 <= written <= saves * 832


def test_gdb_steps_over_calls_and_returns(tmp_path):
    source = write(
        "steps.c",
        """
        __attribute__((naked)) void t_leaf(void) { __asm__("nop; ret"); }
        __attribute__((naked)) void t_caller(void)
        {
            __asm__("call t_leaf; lea t_leaf(%rip), %rax; call *%rax; nop; ret");
        }
        int main(void) { for (int i = 0; i < 3; i++) t_caller(); return 0; }
        """,
    )
    program = build(source)
    steps = ["t_leaf", "t_leaf+1", "t_caller+5", "t_caller+12"]
    steps += ["t_leaf", "t_leaf+1", "t_caller+14", "t_caller+15"]
    prefix = f"--vgdb-prefix={tmp_path}/vgdb"
    command = [VALGRIND, "--tool=vgprof", "-q", "--vgdb-error=0", prefix, program]
    env = environment({"VALGRIND_LIB": TOOL_DIR})
    with subprocess.Popen(command, env=env, stderr=subprocess.DEVNULL) as process:
        try:
            vgdb = f"{VALGRIND.with_name('vgdb')} {prefix} --wait=60 --pid={process.pid}"
            # By the last round, the calls and returns have been made before.
            script = [f"target remote | {vgdb}", "break *t_caller", "ignore 1 2", "continue"]
            script += ["stepi", "print $pc"] * len(steps) + ["delete", "continue"]
            options = ["--batch", "--nx", "--init-eval-command=set debuginfod enabled off"]
            said = run("gdb", *options, *(f"--ex={line}" for line in script), program, status=None)
            assert re.findall(r"^\$\d+ = .*<(.*)>$", said.stdout, re.M) == steps
            assert process.wait(60) == 0
        finally:
            process.kill()


def test_the_stack_pointer_may_hold_any_number():
    source = write(
        "numbers.c",
        """
        #include "probe.h"
        static volatile long any = -1;
        __attribute__((naked, noinline)) void t_borrow(long number)
        {
            __asm__("xchg %rsp, %rdi; jmp 1f; 1: xchg %rsp, %rdi; jmp 2f; 2: ret");
        }
        __attribute__((naked, noinline)) void t_borrow_and_jump(long number)
        {
            __asm__("xchg %rsp, %rdi; jmp t_give_back");
        }
        __attribute__((naked, noinline)) void t_give_back(void)
        {
            __asm__("xchg %rsp, %rdi; ret");
        }
        int main(void)
        {
            for (int i = 0; i < 5; i++) {
                t_borrow(any);
                t_borrow_and_jump(any);
            }
            WORK(2);
            return 0;
        }
        """,
    )
    assert profile(build(source, "-O1")).work() == {"main": 2}

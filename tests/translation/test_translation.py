"""The collector reshapes Valgrind's translations for speed, and the program cannot tell."""

import random

import pytest
from support import build, profile, valgrind, write

pytestmark = [pytest.mark.translation, pytest.mark.only_on("amd64")]

SETS_FLAGS = [
    "add %rsi, %rdx",
    "sub $77, %edx",
    "cmp %si, %dx",
    "xor %dl, %sil",
    "and $0x7fff0fff, %rsi",
    "test $5, %dl",
    "neg %rdx",
    "cmpq $3, 8(%rdi)",
]
KEEPS_SOME_FLAGS = ["inc %rdx", "dec %esi", "rol $1, %rdx", "shl $32, %edx", "not %rsi", "stc"]
READS_FLAGS = [
    "adc %rdx, %rax",
    "sbb $9, %rax",
    "adcq $1, 8(%rdi)",
    "cmovz %rdx, %rsi",
    "setc %cl; add %cl, %al",
    "rcl $1, %rax",
    "cmc",
    "setb %dl; setz %ah",
    "cmovc %si, %dx",
]
# The immediates and displacements are opcodes that set flags, to catch a wrong length.
IGNORES_FLAGS = [
    "mov %rdx, %r8",
    "mov $0x39393939, %r8d",
    "mov $0x3939, %r8w",
    "movabs $0x3939393939393939, %r8",
    "movb $0x39, 0x39(%rdi)",
    "movw $0x3939, 0x39(%rdi)",
    "movq $0x39393939, 0x3939(%rdi)",
    "lea 0x39393939(,%rdx,2), %rsi",
    "lea 0x39(%rdx,%rsi), %rdx",
    "lea 0x39393939(%rip), %r8",
    "mov (%rsp), %r8",
    "mov %fs:0, %r8",
    "movzbl 0x39(%rdi), %r8d",
    "movslq %edx, %r8",
    "push %rsi; pop %r8",
    "movsd 0x39(%rdi), %xmm1",
    "pxor %xmm9, %xmm1",
    "pshufd $0x39, %xmm1, %xmm2",
    "endbr64",
    "nopw 0x39(%rax,%rax)",
    "call nothing",
]


def random_flag_code(seed):
    """A function in which flags are set in one block and read, or not, in a later one."""
    dice = random.Random(seed)
    lines = ["mov $1, %eax; mov $12345, %edx; mov $999, %esi; cmp %edx, %esi"]
    for _ in range(3000):
        kinds = [SETS_FLAGS, KEEPS_SOME_FLAGS, READS_FLAGS, IGNORES_FLAGS]
        branches = ["jmp 1f; ud2; 1:", "jc 1f; lea 3(%rax,%rdx), %rax; 1:", "jz 1f; 1:"]
        lines.append(dice.choice(dice.choices([*kinds, branches], [3, 1, 2, 4, 4])[0]))
    return "\n".join([".globl mixed", "nothing: ret", "mixed:", *lines, "ret", ""])


@pytest.mark.parametrize("seed", range(3))
def test_flags_reach_the_blocks_that_read_them(seed):
    code = write("mixed.S", random_flag_code(seed) + '.section .note.GNU-stack, "", @progbits\n')
    main = """
        #include <stdio.h>
        long mixed(char *);
        int main(void) { static char data[0x4000]; printf("%lx", mixed(data)); }
        """
    program = build(write("main.c", main), code)
    assert profile(program).process.stdout == valgrind(program, tool="none").stdout


def test_a_handler_is_told_the_faulting_instruction():
    lines = profile(build("fault_addresses.c", "-O1")).process.stdout.splitlines()
    assert len(lines) == 20
    assert [line for line in lines if not line.endswith(" 0 16")] == []


def test_a_crash_is_reported_with_names():
    source = """
        __attribute__((noipa)) void t_crash(void) { *(volatile int *)0 = 1; }
        int main(void) { t_crash(); return 0; }
        """
    said = valgrind(build(write("crash.c", source)), status=-11).stderr
    assert ": t_crash " in said and ": main " in said


def test_a_function_that_valgrind_wraps():
    source = """
        #include <valgrind/valgrind.h>
        #include "probe.h"
        FRAME int t_wrapped(int x) { WORK(2); return x + 1; }
        int I_WRAP_SONAME_FNNAME_ZU(NONE, t_wrapped)(int x)
        {
            OrigFn original;
            int result;
            VALGRIND_GET_ORIG_FN(original);
            CALL_FN_W_W(result, original, x);
            return 10 * result;
        }
        FRAME void t_after(void) { WORK(3); }
        int main(void) { int status = t_wrapped(1); t_after(); return status; }
        """
    result = profile(build(write("wrapped.c", source), "-O1"), status=20)
    assert round(result.own()["t_wrapped"] / 20_000) == 2
    assert result.work()["main;t_after"] == 3
    result.check_sums()


def test_a_branch_not_taken_may_point_to_unreadable_code():
    source = r"""
        #include <sys/mman.h>
        extern char hidden[];
        __asm__(".text; .p2align 12; hidden: ret; .p2align 12");
        int main(int argc, char **argv)
        {
            mprotect(hidden, 4096, PROT_NONE);
            __asm__ volatile("test %0, %0; jz hidden; xor %%eax, %%eax" : : "r"(argc) : "rax");
            __asm__ volatile("jmp 1f; 1: test %0, %0; jnz 2f; jmp hidden; 2:" : : "r"(argc));
            return 5;
        }
        """
    assert profile(build(write("hidden.c", source), "-O1"), status=5).rows()["main"]["calls"] == 1


def test_a_spinning_thread_lets_the_others_run():
    source = """
        #include <pthread.h>
        static volatile int done;
        static void *finish(void *unused) { done = 1; return unused; }
        int main(void)
        {
            pthread_t thread;
            pthread_create(&thread, 0, finish, 0);
            while (!done) {}
            return 5;
        }
        """
    program = build(write("spin.c", source), "-O2", "-pthread")
    assert profile(program, options=["--fair-sched=yes"], status=5).totals["Ir"] > 0

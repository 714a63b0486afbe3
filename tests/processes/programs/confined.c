/* Confines itself in each way that the arguments name. Then it and a forked child each work, make
 * a dump, and work again. Its status is 7. */
#define _GNU_SOURCE
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <stddef.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>
#include <vgprof.h>

#include "probe.h"

enum { NOBODY = 65534 };

static void forbid(unsigned call, unsigned action)
{
    struct sock_filter code[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, action),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    const struct sock_fprog filter = {sizeof code / sizeof *code, code};
    REQUIRE(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0);
    REQUIRE(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0);
}

static void limit(int resource, rlim_t value)
{
    REQUIRE(setrlimit(resource, &(struct rlimit){value, value}) == 0);
}

static void confine(char **argv)
{
    if (asked(argv, "root"))
        REQUIRE(chroot("jail") == 0 && chdir("/") == 0);
    if (asked(argv, "user"))
        REQUIRE(setgid(NOBODY) == 0 && setuid(NOBODY) == 0);
    if (asked(argv, "file-size"))
        limit(RLIMIT_FSIZE, 0);
    if (asked(argv, "address-space"))
        limit(RLIMIT_AS, 1 << 20);
    static const unsigned outward[] = {SYS_execve,  SYS_openat,      SYS_socket,   SYS_socketpair,
                                       SYS_sendmsg, SYS_sendto,      SYS_unlinkat, SYS_prlimit64,
                                       SYS_setsid,  SYS_memfd_create};
    for (size_t i = 0; asked(argv, "no-files") && i < sizeof outward / sizeof *outward; i++)
        forbid(outward[i], SECCOMP_RET_KILL_PROCESS);
    if (asked(argv, "no-advice")) {
        forbid(SYS_madvise, SECCOMP_RET_KILL_PROCESS);
        /* The collector needs much memory for these. */
        for (int i = 0; i < 300000; i++)
            KEEP(malloc(16));
    }
}

FRAME void t_work(void)
{
    WORK(1);
    VGPROF_DUMP("confined");
    WORK(2);
}

int main(int argc, char **argv)
{
    confine(argv);
    const pid_t child = asked(argv, "alone") ? -1 : fork();
    if (asked(argv, "no-processes"))
        forbid(SYS_clone, SECCOMP_RET_KILL_PROCESS);
    if (asked(argv, "failing-processes"))
        forbid(SYS_clone, SECCOMP_RET_ERRNO | EPERM);
    t_work();
    int status = 0;
    if (child > 0)
        REQUIRE(waitpid(child, &status, 0) == child && WEXITSTATUS(status) == 7);
    return 7;
}

/* Usage: PROGRAM FIRST-CASE announce|silent
 *
 * Runs each generated case for several rounds, each from another state, and writes an Outcome for
 * each round. `silent` patches file-backed code without telling Valgrind.
 *
 * While a case runs, the GOT may be unreadable, so nothing here calls libc then. */
#define _GNU_SOURCE
#include "harness.h"

#include <asm/prctl.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <ucontext.h>
#include <valgrind/valgrind.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

enum {
    WORDS = (DATA_SIZE + STACK_SIZE) / 8,
    MOST_SIGNALS = 200,
    MOST_RENEWED_FAULTS = 24,
    MOST_TICKS = 2000,
    TICK_MICROSECONDS = 100,
    ARITHMETIC_FLAGS = 0x8d5,
    DIRECTION_FLAG = 0x400,
    ROUNDING_BITS = 0x6000,
    DEFAULT_MXCSR = 0x1f80,
    RSP = 4,
    JUMP_SIZE = 5,
    READ_WRITE = PROT_READ | PROT_WRITE,
};

/* In a case with faults, the later rounds protect the data more and more. */
enum { ROUND_ONE_PAGE = 2, ROUND_ANOTHER_PAGE, ROUND_READ_ONLY, ROUND_RENEWED, ROUNDS };

extern const Case cases[], cases_end[];
extern const Spot spots[], spots_end[];
extern char generated_text[], low_guard[], stack[], high_guard[], abandon_case[];
extern uint64_t data[WORDS]; /* with the stack that follows it */
void run_code(const void *code);
void library_0(void), library_1(void), library_2(void);

Machine machine;
static struct {
    Outcome outcome;
    Signal signals[MOST_SIGNALS];
    Change changes[WORDS];
} report;
static uint64_t pristine[WORDS];
static uint64_t random_state;
static bool announces_patches;
static volatile bool is_running;
static bool is_protected;
static int ticks;
static uintptr_t repaired[2];
static struct {
    char *entry;
    char bytes[JUMP_SIZE];
} hooked;

static long system_call(long number, long a, long b, long c, long d)
{
    register long fourth __asm__("r10") = d, fifth __asm__("r8") = -1, sixth __asm__("r9") = 0;
    __asm__ volatile("syscall"
                     : "+a"(number)
                     : "D"(a), "S"(b), "d"(c), "r"(fourth), "r"(fifth), "r"(sixth)
                     : "rcx", "r11", "memory");
    return number;
}

static uintptr_t page_of(uintptr_t address)
{
    return address & -PAGE;
}

static void set_access(const void *start, size_t size, int access)
{
    const uintptr_t first = page_of((uintptr_t)start);
    system_call(SYS_mprotect, first, (uintptr_t)start + size - first, access, 0);
}

static void set_timer(int which, long microseconds)
{
    const struct itimerval once = {.it_value = {microseconds / 1000000, microseconds % 1000000}};
    system_call(SYS_setitimer, which, (long)&once, 0, 0);
}

static char *got(void)
{
    char *slots;
    __asm__("lea _GLOBAL_OFFSET_TABLE_+24(%%rip), %0" : "=r"(slots));
    return slots;
}

/* ---- Inputs ---- */

static uint64_t random_word(void)
{
    uint64_t word = random_state += 0x9e3779b97f4a7c15;
    word = (word ^ word >> 30) * 0xbf58476d1ce4e5b9;
    word = (word ^ word >> 27) * 0x94d049bb133111eb;
    return word ^ word >> 31;
}

static uint64_t below(uint64_t bound)
{
    return random_word() % bound;
}

/* Often at the edge of some width's range, where carries and overflows happen. */
static uint64_t random_integer(void)
{
    const int width = 8 << below(4);
    const uint64_t mask = -1ull >> (64 - width);
    const uint64_t edge = (below(2) << (width - 1)) + below(3) - 1;
    switch (below(6)) {
    case 0:
        return below(70);
    case 1:
        return edge;
    case 2:
        return (random_word() & ~mask) | (edge & mask);
    default:
        return random_word();
    }
}

/* Mostly of a moderate size, with zeros, denormals, infinities and both kinds of NaN. */
static uint64_t random_real(int exponent_bits, int fraction_bits)
{
    const uint64_t largest = (1 << exponent_bits) - 1;
    const uint64_t kind = below(16);
    const uint64_t exponent = kind == 0   ? 0
                              : kind == 1 ? largest
                              : kind == 2 ? largest / 2 + below(66)
                                          : largest / 2 + below(12) - 3;
    const int kept = below(2) ? fraction_bits : below(5);
    const uint64_t fraction = below(1ull << kept) << (fraction_bits - kept);
    return (below(2) << exponent_bits | exponent) << fraction_bits | fraction;
}

static void fill_vector(uint64_t *words, uint64_t kind)
{
    for (int i = 0; i < 4; i++) {
        const uint64_t single = random_real(8, 23);
        words[i] = kind == 0   ? random_real(11, 52)
                   : kind == 1 ? single << 32 | random_real(8, 23)
                               : random_integer();
    }
}

static void choose_inputs(const Case *chosen, uint64_t round)
{
    random_state = (uint64_t)chosen->seed << 8 | round;
    for (int i = 0; i < 16; i++)
        machine.registers[i] = chosen->pointers >> i & 1
                                   ? (uintptr_t)data + 3 * PAGE + 64 * below(2 * PAGE / 64)
                               : chosen->indexes >> i & 1 ? 32 * below(9) - 128
                               : i && !below(8)           ? machine.registers[below(i)]
                                                          : random_integer();
    machine.registers[RSP] = (uintptr_t)stack + PAGE + 32 * below(3);
    machine.flags = random_word() & ARITHMETIC_FLAGS;
    machine.mxcsr = DEFAULT_MXCSR;
    /* The processor quiets a NaN as it loads it, and Valgrind does not. */
    for (int i = 0; i < X87_DEPTH; i++)
        machine.x87[i] = random_real(11, 52) | 1ull << 51;
    for (int i = 0; i < 16; i++)
        fill_vector(machine.vectors[i], below(4) ? round % 3 : below(3));
    /* Valgrind's x87 has the precision of a double, and warns when it is asked for just that. */
    const uint16_t control = RUNNING_ON_VALGRIND ? 0x37f : 0x27f;
    __asm__ volatile("fldcw %0" : : "m"(control));
}

/* ---- What a case can ask for, with `serve` ---- */

void protect(const char *start, const char *last, int access)
{
    if (report.outcome.round < ROUND_ONE_PAGE)
        return;
    is_protected = true;
    set_access(start, last - start + 1, access);
}

void protect_got(void)
{
    protect(got(), got(), PROT_NONE);
}

void set_rdtsc(const void *first, const void *second, int mode)
{
    (void)first, (void)second;
    system_call(SYS_prctl, PR_SET_TSC, mode, 0, 0);
}

static void copy(volatile char *to, const char *from, int size)
{
    for (int i = 0; i < size; i++)
        to[i] = from[i];
}

void patch_text(char *code, const char *replacement, int size)
{
    set_access(code, size, READ_WRITE | PROT_EXEC);
    copy(code, replacement, size);
    set_access(code, size, PROT_READ | PROT_EXEC);
    if (announces_patches)
        VALGRIND_DISCARD_TRANSLATIONS(code, size);
}

static void unhook(void)
{
    if (hooked.entry)
        patch_text(hooked.entry, hooked.bytes, JUMP_SIZE);
    hooked.entry = NULL;
}

/* Makes a PLT entry jump to `target` until the round ends. */
void hook(char *entry, const char *target)
{
    unhook();
    hooked.entry = entry;
    copy(hooked.bytes, entry, JUMP_SIZE);
    const int32_t distance = target - (entry + JUMP_SIZE);
    const char jump[JUMP_SIZE] = {'\xe9', distance, distance >> 8, distance >> 16, distance >> 24};
    patch_text(entry, jump, JUMP_SIZE);
}

void map_anonymous(void)
{
    system_call(SYS_mmap, ANONYMOUS_CODE, PAGE, READ_WRITE | PROT_EXEC,
                MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED);
}

void write_anonymous(const char *code, const char *end, int is_announced)
{
    copy((char *)ANONYMOUS_CODE, code, end - code);
    if (is_announced)
        VALGRIND_DISCARD_TRANSLATIONS(ANONYMOUS_CODE, end - code);
}

/* ---- Signals ---- */

static const int SLOTS[16] = {REG_RAX, REG_RCX, REG_RDX, REG_RBX, REG_RSP, REG_RBP,
                              REG_RSI, REG_RDI, REG_R8,  REG_R9,  REG_R10, REG_R11,
                              REG_R12, REG_R13, REG_R14, REG_R15};

/* The kernel clears the direction flag for a handler, and Valgrind does not. */
static greg_t *begin_handler(void *whole)
{
    __asm__ volatile("cld" : : : "memory");
    return ((ucontext_t *)whole)->uc_mcontext.gregs;
}

static const Spot *spot_at(greg_t rip)
{
    const uint64_t offset = rip - (uintptr_t)generated_text;
    for (const Spot *spot = spots; spot < spots_end; spot++)
        if (spot->start <= offset && offset < spot->end)
            return spot;
    return NULL;
}

static void abandon(greg_t *context)
{
    report.outcome.is_abandoned = true;
    context[REG_RIP] = (greg_t)abandon_case;
}

static void record(Signal signal, const greg_t *context, uint32_t steady)
{
    if (steady >> 16 & 1)
        signal.flags = context[REG_EFL] & (ARITHMETIC_FLAGS | DIRECTION_FLAG);
    for (int i = 0; i < 16; i++)
        signal.registers[i] = steady >> i & 1 ? context[SLOTS[i]] : 0;
    if (report.outcome.signals < MOST_SIGNALS)
        report.signals[report.outcome.signals++] = signal;
}

static void change_context(const Spot *spot, greg_t *context)
{
    for (int i = 0; i < 16; i++) {
        if (spot->scrambled >> i & 1)
            context[SLOTS[i]] ^= 0x0123456789abcdef;
        if (spot->released >> i & 1)
            context[SLOTS[i]] = 1;
    }
    if (spot->resume)
        context[REG_RIP] = (greg_t)(generated_text + spot->resume);
}

static bool is_in_arena(uintptr_t address)
{
    return address - (uintptr_t)data < sizeof data;
}

static void repair(uintptr_t page)
{
    set_access((void *)page, PAGE, READ_WRITE);
    if (report.outcome.round != ROUND_RENEWED || report.outcome.signals > MOST_RENEWED_FAULTS ||
        page - (uintptr_t)data >= DATA_SIZE)
        return;
    /* The last two stay open, since one instruction may need both. */
    if (repaired[0] && repaired[0] != page)
        set_access((void *)repaired[0], PAGE, PROT_NONE);
    repaired[0] = repaired[1];
    repaired[1] = page;
}

static void on_fault(int number, siginfo_t *info, void *whole)
{
    if (!is_running)
        system_call(SYS_exit_group, 128 + number, 0, 0, 0);
    greg_t *const context = begin_handler(whole);
    const uintptr_t address = (uintptr_t)info->si_addr, rip = context[REG_RIP];
    const Spot *const spot = spot_at(rip);
    /* For a division, Valgrind gives the address of its own translation. */
    record((Signal){.number = number, .address = number == SIGFPE ? 0 : address, .rip = rip},
           context, -1);
    if (report.outcome.signals == MOST_SIGNALS) {
        abandon(context);
    } else if (number == SIGSEGV && address != rip && is_protected &&
               (is_in_arena(address) || page_of(address) == page_of((uintptr_t)got()))) {
        repair(page_of(address));
    } else if (spot) {
        change_context(spot, context);
    } else if (rip < 16 && is_in_arena(context[REG_RSP])) {
        /* Returns from a call to nowhere. */
        set_access(stack, STACK_SIZE, READ_WRITE);
        context[REG_RIP] = *(greg_t *)context[REG_RSP];
        context[REG_RSP] += 8;
    } else {
        abandon(context);
    }
}

/* A case waits in a spot until a tick releases it. Elsewhere, a tick must leave no trace. */
static void on_tick(int number, siginfo_t *info, void *whole)
{
    (void)info;
    greg_t *const context = begin_handler(whole);
    const Spot *const spot = spot_at(context[REG_RIP]);
    if (spot && !(spot->released && context[SLOTS[__builtin_ctz(spot->released)]])) {
        record((Signal){.number = number}, context, spot->steady);
        change_context(spot, context);
    }
    __asm__ volatile("vzeroall");
    /* Valgrind takes one signal in each time slice, so endless ticks would starve `on_hang`. */
    if (is_running && ++ticks < MOST_TICKS)
        set_timer(ITIMER_REAL, TICK_MICROSECONDS);
}

static void on_hang(int number, siginfo_t *info, void *whole)
{
    (void)number, (void)info;
    if (is_running)
        abandon(begin_handler(whole));
}

static void handle(int number, void (*handler)(int, siginfo_t *, void *))
{
    struct sigaction action = {.sa_sigaction = handler,
                               .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART};
    sigfillset(&action.sa_mask);
    sigaction(number, &action, NULL);
}

/* ---- Rounds ---- */

static void protect_for_round(uint64_t round)
{
    const char *const start = (char *)data, *const page = start + PAGE * (2 + below(4));
    if (round < ROUND_READ_ONLY)
        protect(page, page, PROT_NONE);
    else
        protect(start, start + DATA_SIZE - 1, round == ROUND_READ_ONLY ? PROT_READ : PROT_NONE);
}

static void undo_changes(void)
{
    for (int i = 0; i < WORDS; i++)
        if (data[i] != pristine[i]) {
            report.changes[report.outcome.changes++] = (Change){8 * i, data[i]};
            data[i] = pristine[i];
        }
}

static void put(const void *bytes, size_t size)
{
    if (size && system_call(SYS_write, 1, (long)bytes, size, 0) != (long)size)
        exit(2);
}

static void run_round(const Case *chosen, uint64_t round)
{
    report.outcome = (Outcome){.case_number = chosen - cases, .round = round};
    repaired[0] = repaired[1] = ticks = 0;
    choose_inputs(chosen, round);
    if (chosen->traits & CASE_HAS_FAULTS)
        protect_for_round(round);
    is_running = true;
    set_timer(ITIMER_VIRTUAL, 2000000);
    if (chosen->traits & CASE_HAS_TIMER)
        set_timer(ITIMER_REAL, TICK_MICROSECONDS);
    run_code(generated_text + chosen->code);
    is_running = false;

    set_rdtsc(NULL, NULL, PR_TSC_ENABLE);
    set_timer(ITIMER_REAL, 0);
    if (is_protected) {
        set_access(data, sizeof data, READ_WRITE);
        set_access(got(), 1, READ_WRITE);
    }
    is_protected = false;
    unhook();
    undo_changes();
    machine.flags &= ARITHMETIC_FLAGS | DIRECTION_FLAG;
    machine.mxcsr &= ROUNDING_BITS;
    report.outcome.machine = machine;
    put(&report.outcome, sizeof report.outcome);
    put(report.signals, report.outcome.signals * sizeof(Signal));
    put(report.changes, report.outcome.changes * sizeof(Change));
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    announces_patches = argv[2][0] == 'a';
    /* The lazy binder changes registers, so it runs before any case. */
    library_0(), library_1(), library_2();

    static char signal_stack[16 * PAGE];
    sigaltstack(&(stack_t){.ss_sp = signal_stack, .ss_size = sizeof signal_stack}, NULL);
    const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP};
    for (size_t i = 0; i < COUNT(faults); i++)
        handle(faults[i], on_fault);
    handle(SIGALRM, on_tick);
    handle(SIGVTALRM, on_hang);
    set_access(low_guard, 16 * PAGE, PROT_NONE);
    set_access(high_guard, 16 * PAGE, PROT_NONE);
    system_call(SYS_arch_prctl, ARCH_SET_GS, (long)data, 0, 0);
    map_anonymous();
    for (int i = 0; i < WORDS; i += 4)
        fill_vector(&pristine[i], below(4));
    copy((char *)data, (char *)pristine, sizeof data);

    for (const Case *chosen = cases + atoi(argv[1]); chosen < cases_end; chosen++)
        for (int round = 0; round < ROUNDS; round++)
            run_round(chosen, round);
    return 0;
}

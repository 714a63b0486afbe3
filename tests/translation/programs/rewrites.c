/* A JIT that keeps rewriting pieces of a graph of code, and checks each run against an interpreter.
 * Usage: rewrites ROUNDS [announce]. It prints how many runs went wrong. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <valgrind/valgrind.h>

/* The pieces lie far apart, since Valgrind searches all that it ever had near a discarded one. */
enum { PIECE_COUNT = 48, PIECE_SIZE = 32, SPACING = 8192, LONGEST_STEP = 4 };

/* All but BARE_JUMP first mix their number into %eax. VEX's back end gets the code of X87_JUMP. */
typedef enum { RETURN, JUMP, BARE_JUMP, X87_JUMP, INDIRECT_JUMP, BRANCH, CALL, KIND_COUNT } Kind;

/* Both targets come after the piece, so every run ends. */
typedef struct {
    Kind kind;
    unsigned number;
    int first;
    int last;
} Piece;

static Piece pieces[PIECE_COUNT];
static unsigned char *code;
static unsigned char *cursor;

static unsigned interpret(int index, unsigned value)
{
    const Piece *const piece = &pieces[index];
    if (piece->kind != BARE_JUMP)
        value = 3 * value + piece->number;
    if (piece->kind == RETURN)
        return value;
    if (piece->kind == CALL)
        value = interpret(piece->first, value);
    return interpret(piece->kind == BRANCH && value & 4 ? piece->first : piece->last, value);
}

static void emit(const void *bytes, size_t size)
{
    cursor = (unsigned char *)memcpy(cursor, bytes, size) + size;
}

#define EMIT(bytes) emit(bytes, sizeof bytes - 1)

static void emit_distance(int index)
{
    const int distance = code + index * SPACING - (cursor + sizeof distance);
    emit(&distance, sizeof distance);
}

static void compile(int index)
{
    const Piece *const piece = &pieces[index];
    cursor = code + index * SPACING;
    if (piece->kind != BARE_JUMP) {
        EMIT("\x8D\x84\x40"); /* lea number(%rax,%rax,2), %eax */
        emit(&piece->number, sizeof piece->number);
    }
    switch (piece->kind) {
    case RETURN:
        EMIT("\xC3");
        return;
    case INDIRECT_JUMP:
        EMIT("\x48\x8D\x0D"); /* lea last(%rip), %rcx */
        emit_distance(piece->last);
        EMIT("\xFF\xE1"); /* jmp *%rcx */
        return;
    case X87_JUMP:
        EMIT("\xD9\xE8\xDD\xD8"); /* fld1; fstp %st */
        break;
    case BRANCH:
        EMIT("\xA8\x04\x0F\x85"); /* test $4, %al; jnz first */
        emit_distance(piece->first);
        break;
    case CALL:
        EMIT("\xE8");
        emit_distance(piece->first);
        break;
    default:
        break;
    }
    EMIT("\xE9");
    emit_distance(piece->last);
}

static int somewhere_after(int index)
{
    const int later = index + 1 + rand() % LONGEST_STEP;
    return later < PIECE_COUNT ? later : PIECE_COUNT - 1;
}

static void rewrite(int index)
{
    const Kind kind = index == PIECE_COUNT - 1 ? RETURN : rand() % KIND_COUNT;
    pieces[index] = (Piece){kind, rand(), somewhere_after(index), somewhere_after(index)};
    compile(index);
}

static unsigned execute(int index, unsigned value)
{
    __asm__ volatile("sub $128, %%rsp; call *%1; add $128, %%rsp"
                     : "+a"(value)
                     : "r"(code + index * SPACING)
                     : "rcx", "memory");
    return value;
}

int main(int argc, char **argv)
{
    code = mmap(NULL, PIECE_COUNT * SPACING, PROT_READ | PROT_WRITE | PROT_EXEC,
                MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    for (int index = 0; index < PIECE_COUNT; index++)
        rewrite(index);
    int wrong = 0;
    for (int round = atoi(argv[1]); round > 0; round--) {
        const int index = rand() % PIECE_COUNT;
        rewrite(index);
        if (argc > 2)
            VALGRIND_DISCARD_TRANSLATIONS(code + index * SPACING, PIECE_SIZE);
        const int start = rand() % (index + 1);
        wrong += execute(start, round) != interpret(start, round);
        wrong += execute(index, round) != interpret(index, round);
    }
    printf("%d wrong", wrong);
    return 0;
}

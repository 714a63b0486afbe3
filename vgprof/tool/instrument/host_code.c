#include "tool/instrument/host_code.h"

#include <pub_tool_libcassert.h>
#include <pub_tool_libcbase.h>

#include "tool/calls/cpu.h"

enum {
    COLD_LIMIT = 16384,
    FIXUP_LIMIT = 1024,
    ROW_LIMIT = 512,
    VEX_ENTRY_SIZE = 8,
    VEX_EXIT_TAIL_SIZE = 13, /* movabs $dispatcher, %r11, and a call or jump through it */
    OPCODE_JUMP = 0xE9,
    OPCODE_SHORT_BRANCH = 0x70, /* plus the condition; its lowest bit negates it */
    OPCODE_ESCAPE = 0x0F,
    OPCODE_BRANCH = 0x80,
    IF_SIGN = 8,
    ALWAYS = 16,
};

typedef Int Int32 __attribute__((aligned(1)));
typedef ULong Int64 __attribute__((aligned(1)));

/* Follows an exit that can be chained. Both count back from the exit's last VEX_EXIT_TAIL_SIZE. */
typedef struct __attribute__((packed)) {
    UShort to_branch; /* the displacement in the hot part */
    UShort to_start;
} ExitLink;

typedef struct __attribute__((packed)) {
    UShort host_offset;
    UShort guest_offset;
    UInt stretch;
} Row;

/* Found by searching forwards for its signature, which no real code holds. */
typedef struct __attribute__((packed)) {
    ULong signature;
    Addr guest_base;
    UShort host_offset;
    UShort row_count;
} TableHeader;

static const ULong TABLE_SIGNATURE = 0x0B0F9C27D4E1630BULL;

/* A distance between the two parts, which is known only once the hot one is complete. */
typedef struct {
    enum { HOT_TO_COLD, COLD_TO_HOT, EXIT_LINK } kind;
    Int hot;
    Int cold;
} Fixup;

static const VexTranslateArgs *translation;
static Addr entry_address;
static Int hot_size;
static UChar cold[COLD_LIMIT];
static Int cold_size;
static Fixup fixups[FIXUP_LIMIT];
static UInt fixup_count;
static Row rows[ROW_LIMIT];
static UInt row_count;

void host_code_begin(const VexTranslateArgs *arguments, Addr address)
{
    translation = arguments;
    entry_address = address;
    hot_size = cold_size = 0;
    fixup_count = row_count = 0;
}

Bool host_code_may_chain(void)
{
    return translation->disp_cp_xindir != NULL;
}

Int host_code_add_hot(const UChar *code, Int size)
{
    tl_assert(hot_size + size <= translation->host_bytes_size);
    UChar *const end = translation->host_bytes + hot_size;
    for (Int i = 0; i < size; i++)
        end[i] = code[i];
    hot_size += size;
    return hot_size - size;
}

static void add_fixup(Fixup fixup)
{
    tl_assert(fixup_count < FIXUP_LIMIT);
    fixups[fixup_count++] = fixup;
}

static void add_cold_bytes(const void *bytes, Int size)
{
    tl_assert(cold_size + size <= COLD_LIMIT);
    VG_(memcpy)(cold + cold_size, bytes, size);
    cold_size += size;
}

void host_code_add_cold(const UChar *code, Int size, const UChar *branches, UInt branch_count,
                        Int resume)
{
    static const UChar jump[1 + sizeof(Int32)] = {OPCODE_JUMP};
    for (UInt i = 0; i < branch_count; i++)
        add_fixup((Fixup){HOT_TO_COLD, hot_size + branches[i], cold_size});
    add_cold_bytes(code, size);
    add_fixup((Fixup){COLD_TO_HOT, hot_size + resume, cold_size + 1});
    add_cold_bytes(jump, sizeof jump);
}

/* Adds a branch from the hot part to the end of the cold part. */
static void branch_to_cold(Int condition)
{
    const UChar jump[1 + sizeof(Int32)] = {OPCODE_JUMP};
    const UChar branch[2 + sizeof(Int32)] = {OPCODE_ESCAPE, OPCODE_BRANCH + condition};
    if (condition == ALWAYS)
        host_code_add_hot(jump, sizeof jump);
    else
        host_code_add_hot(branch, sizeof branch);
    add_fixup((Fixup){HOT_TO_COLD, hot_size - (Int)sizeof(Int32), cold_size});
}

/* ---- VEX's instructions ---- */

/* From   decl counter; jns 1f; jmp *out_of_turns; 1:
 * to     decl counter; js cold           cold: set the program counter; jmp *out_of_turns */
static void add_entry(const UChar *code, Int size)
{
    enum { DECREMENT_SIZE = 3, JUMP_OFFSET = 5 };
    tl_assert2(size == VEX_ENTRY_SIZE && code[DECREMENT_SIZE] == OPCODE_SHORT_BRANCH + IF_SIGN + 1,
               "this Valgrind begins a translation in a new way");
    const struct __attribute__((packed)) {
        UChar load_rax[2];
        Addr address;
        UChar store_rax[3];
        Int offset;
        UChar jump[VEX_ENTRY_SIZE - JUMP_OFFSET];
    } out_of_turns = {{0x48, 0xB8},
                      entry_address,
                      {0x48, 0x89, 0x85},
                      GUEST_IP,
                      {code[JUMP_OFFSET], code[JUMP_OFFSET + 1], code[JUMP_OFFSET + 2]}};
    host_code_add_hot(code, DECREMENT_SIZE);
    branch_to_cold(IF_SIGN);
    add_cold_bytes(&out_of_turns, sizeof out_of_turns);
}

static const void *dispatcher_of(const UChar *code, Int size)
{
    const UChar *const tail = code + size - VEX_EXIT_TAIL_SIZE;
    return size > VEX_EXIT_TAIL_SIZE && tail[0] == 0x49 && tail[1] == 0xBB
               ? (const void *)*(const Int64 *)(tail + 2)
               : NULL;
}

static Bool is_conditional(const UChar *exit)
{
    return (exit[0] & 0xF0) == OPCODE_SHORT_BRANCH;
}

/* VEX begins a conditional exit with a short branch around it. */
static void add_exit(const UChar *code, Int size, Bool can_be_chained)
{
    const Int body_size = size - 2 * is_conditional(code);
    branch_to_cold(is_conditional(code) ? (code[0] - OPCODE_SHORT_BRANCH) ^ 1 : ALWAYS);
    add_cold_bytes(code + size - body_size, body_size);
    if (can_be_chained) {
        add_fixup((Fixup){EXIT_LINK, hot_size - (Int)sizeof(Int32), cold_size});
        add_cold_bytes(&(ExitLink){0, body_size - VEX_EXIT_TAIL_SIZE}, sizeof(ExitLink));
    }
}

/* movq %reg, HOST_CODE_SINK(%rbp) */
static Bool is_store_to_sink(const UChar *code, Int size)
{
    return size == 7 && (code[0] & 0xFB) == 0x48 && code[1] == 0x89 && (code[2] & 0xC7) == 0x85 &&
           *(const Int32 *)(code + 3) == HOST_CODE_SINK;
}

void host_code_add_instruction(const UChar *code, Int size)
{
    const void *const dispatcher = dispatcher_of(code, size);
    if (hot_size == 0)
        add_entry(code, size);
    else if (dispatcher && (dispatcher == translation->disp_cp_chain_me_to_slowEP ||
                            dispatcher == translation->disp_cp_chain_me_to_fastEP))
        add_exit(code, size, True);
    else if (dispatcher == translation->disp_cp_xassisted && is_conditional(code))
        add_exit(code, size, False);
    else if (!is_store_to_sink(code, size))
        host_code_add_hot(code, size);
}

/* ---- The finished translation ---- */

static void point(UChar *displacement, const UChar *target)
{
    *(Int32 *)displacement = (Int)(target - (displacement + sizeof(Int32)));
}

void host_code_end(void)
{
    UChar *const hot_part = translation->host_bytes;
    UChar *const cold_part = hot_part + hot_size;
    const TableHeader header = {TABLE_SIGNATURE, translation->guest_bytes_addr,
                                hot_size + cold_size, row_count};
    add_cold_bytes(&header, sizeof header);
    add_cold_bytes(rows, (Int)(row_count * sizeof *rows));
    tl_assert(hot_size + cold_size <= translation->host_bytes_size);
    VG_(memcpy)(cold_part, cold, cold_size);
    *translation->host_bytes_used = hot_size + cold_size;

    for (const Fixup *fixup = fixups; fixup < fixups + fixup_count; fixup++) {
        UChar *const in_hot = hot_part + fixup->hot;
        UChar *const in_cold = cold_part + fixup->cold;
        if (fixup->kind == HOT_TO_COLD)
            point(in_hot, in_cold);
        else if (fixup->kind == COLD_TO_HOT)
            point(in_cold, in_hot);
        else
            ((ExitLink *)in_cold)->to_branch = in_cold - VEX_EXIT_TAIL_SIZE - in_hot;
    }
}

Bool host_code_chain(UChar *exit, const UChar *target)
{
    UChar *const branch = exit - ((const ExitLink *)(exit + VEX_EXIT_TAIL_SIZE))->to_branch;
    const Long distance = target - (branch + sizeof(Int32));
    if (distance == (Int)distance)
        point(branch, target);
    return distance == (Int)distance;
}

Bool host_code_unchain(UChar *exit)
{
    const ExitLink *const link = (const ExitLink *)(exit + VEX_EXIT_TAIL_SIZE);
    UChar *const branch = exit - link->to_branch;
    const Int before = *(const Int32 *)branch;
    point(branch, exit - link->to_start);
    return *(const Int32 *)branch != before;
}

/* ---- Faults ---- */

void host_code_mark(GuestPosition position)
{
    if (row_count && rows[row_count - 1].host_offset == hot_size)
        row_count--;
    tl_assert(row_count < ROW_LIMIT);
    rows[row_count++] =
        (Row){hot_size, position.address - translation->guest_bytes_addr, position.stretch};
}

GuestPosition host_code_position_at(Addr host_address)
{
    Addr found = host_address;
    while (((const TableHeader *)found)->signature != TABLE_SIGNATURE)
        found++;
    const TableHeader *const header = (const TableHeader *)found;
    const Row *const table = (const Row *)(header + 1);
    const Addr offset = host_address - (found - header->host_offset);
    GuestPosition position = {header->guest_base, 0};
    for (UInt i = 0; i < header->row_count && table[i].host_offset <= offset; i++)
        position = (GuestPosition){header->guest_base + table[i].guest_offset, table[i].stretch};
    return position;
}

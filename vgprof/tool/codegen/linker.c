#include "tool/codegen/linker.h"

#include <pub_tool_libcassert.h>
#include <pub_tool_libcbase.h>

#include "tool/base/address_index.h"
#include "tool/base/feature.h"
#include "tool/codegen/flags_routine.h"
#include "tool/core/reservation.h"

enum {
    CHUNK_SIZE = 64 << 10,
    CHUNK_COUNT = 4096,
    LANE_COUNT = 6,
    SPARE_BLOCKS = 100000,
    STUB_SIZE = 10,
};

/* A branch to an address of the program. Its stub stands just before it. */
typedef struct Exit {
    Addr target;
    struct Exit *next; /* among its target's entrances */
    UInt displacement; /* the address of the branch's */
    Bool is_jump;      /* and so may have been left out */
} __attribute__((packed)) Exit;

typedef struct {
    UChar *next;
    UChar *end;
    /* The exits that the last block ends with, if any: a conditional one, and then a jump. */
    Exit *branch;
    Exit *jump;
} Lane;

static Reservation arena;
static RoutineTargets routine_targets;
static void (*translate_address)(Addr address);
static UInt chunks_used;
static const Block *last_in_chunk[CHUNK_COUNT];
static Lane lanes[LANE_COUNT];
static Lane cold;
static Lane *lane = lanes;
static UChar *other_cursor;
static const Block *current;
static AddressIndex blocks; /* their own addresses fit 32 bits */
static UInt discarded_count;

/* ---- Memory ---- */

static void make_room(Lane *in, SizeT size)
{
    if ((SizeT)(in->end - in->next) >= size)
        return;
    tl_assert(size <= CHUNK_SIZE && chunks_used < CHUNK_COUNT);
    UChar *const start = arena.start + (SizeT)chunks_used++ * CHUNK_SIZE;
    reservation_commit(&arena, (SizeT)chunks_used * CHUNK_SIZE);
    *in = (Lane){start, start + CHUNK_SIZE, NULL, NULL};
}

static UInt chunk_of(Addr host_address)
{
    return VG_MIN((host_address - (Addr)arena.start) / CHUNK_SIZE, CHUNK_COUNT);
}

Bool linker_is_wasteful(void)
{
    return chunks_used > CHUNK_COUNT - 4 || discarded_count > SPARE_BLOCKS + blocks.count;
}

void linker_clear(void)
{
    tl_assert(!blocks.count);
    VG_(memset)(last_in_chunk, 0, chunks_used * sizeof *last_in_chunk);
    VG_(memset)(lanes, 0, sizeof lanes);
    cold = (Lane){arena.start + ROUTINES_SIZE, arena.start + CHUNK_SIZE, NULL, NULL};
    chunks_used = 1;
    discarded_count = 0;
}

void linker_swap_cursors(void)
{
    UChar *const cursor = x86_cursor;
    x86_cursor = other_cursor;
    other_cursor = cursor;
}

void *linker_allocate(SizeT size)
{
    UChar *const start = (UChar *)VG_ROUNDUP(other_cursor, sizeof(Addr));
    other_cursor = start + size;
    return start;
}

static Block *block_at(Addr address)
{
    ADDRESS_INDEX_FOR_EACH (block, &blocks, address)
        if (((const Block *)(Addr)block)->address == address)
            return (Block *)(Addr)block;
    return NULL;
}

Bool linker_has_block(Addr address)
{
    return block_at(address) != NULL;
}

/* ---- Exits ---- */

static UChar *displacement_of(const Exit *exit)
{
    return (UChar *)(Addr)exit->displacement;
}

static void link_exit(Exit *exit, Block *block)
{
    exit->next = block->entrances;
    block->entrances = exit;
}

static const UChar *connect(Exit *exit)
{
    Block *const block = block_at(exit->target);
    if (!block)
        return NULL;
    link_exit(exit, block);
    x86_aim(displacement_of(exit), block->code);
    return block->code;
}

static const UChar *new_code_for(Addr address)
{
    translate_address(address);
    const Block *const block = block_at(address);
    return block ? block->code : NULL;
}

/* A new block may take the place of the very jump that asked for it, so that is left alone. */
static const UChar *resolve(void *exit)
{
    const UChar *const code = connect(exit);
    return code ? code : new_code_for(((const Exit *)exit)->target);
}

static const UChar *find(Addr address)
{
    const Block *const block = block_at(address);
    if (!block)
        return new_code_for(address);
    routines_remember_target(address, block->code);
    return block->code;
}

/* A jump that was left out is put back over the first bytes of its target. */
static void aim_at_stub(const Exit *exit)
{
    if (exit->is_jump)
        displacement_of(exit)[-1] = X86_JUMP_OPCODE;
    x86_aim(displacement_of(exit), (const UChar *)exit - STUB_SIZE);
}

/* Those first bytes must therefore be the block's own, and hold nothing that is patched. */
static void pad_start(void)
{
    while (x86_cursor < current->code + X86_JUMP_SIZE)
        X86_BYTES("\x90");
}

static Exit *add_exit(const UChar *displacement, Addr target, Bool is_jump)
{
    linker_swap_cursors();
    Exit *const exit = (Exit *)(x86_cursor + STUB_SIZE);
    x86_load_constant(RAX, (Addr)exit);
    x86_jump(routines.link);
    *exit = (Exit){target, NULL, (UInt)(Addr)displacement, is_jump};
    x86_cursor += sizeof *exit;
    linker_swap_cursors();
    if (!connect(exit))
        aim_at_stub(exit);
    return exit;
}

void linker_emit_jump(Addr target)
{
    pad_start();
    lane->jump = add_exit(x86_jump(x86_cursor), target, True);
}

void linker_emit_branch(Condition condition, Addr target)
{
    pad_start();
    lane->branch = add_exit(x86_jump_if(condition, x86_cursor), target, False);
}

void linker_emit_call(Addr target)
{
    pad_start();
    add_exit(x86_call(x86_cursor), target, False);
}

/* ---- Blocks ---- */

/* From   jcc A; jmp B   to   jncc B; jmp A   */
static void swap_last_exits(Lane *in)
{
    Exit *const jump = in->branch;
    Exit *const branch = in->jump;
    const UChar *const branch_target = in->next + *(const Int *)displacement_of(branch);
    const UInt displacement = jump->displacement;
    jump->displacement = branch->displacement;
    branch->displacement = displacement;
    jump->is_jump = True;
    branch->is_jump = False;
    displacement_of(branch)[-1] ^= 1;
    x86_aim(displacement_of(branch), branch_target);
    in->jump = jump;
}

/* The exit that the block can follow directly, or NULL. It chooses the lane. */
static Exit *find_predecessor(Addr address, SizeT size)
{
    for (Lane *in = lanes; in < lanes + LANE_COUNT; in++) {
        if (!in->jump || (SizeT)(in->end - in->next) < size)
            continue;
        if (in->jump->target != address && in->branch && in->branch->target == address &&
            in->branch->displacement + X86_JUMP_SIZE == in->jump->displacement)
            swap_last_exits(in);
        if (in->jump->target == address) {
            lane = in;
            return in->jump;
        }
    }
    return NULL;
}

static Block *add_block(Addr address, const UChar *code)
{
    Block *const block = linker_allocate(sizeof *block);
    *block = (Block){.address = address, .code = code};
    address_index_add(&blocks, address, (UInt)(Addr)block);
    return block;
}

Block *linker_begin_block(Addr address, SizeT size)
{
    Exit *const predecessor = find_predecessor(address, size);
    make_room(lane, size);
    make_room(&cold, size);
    x86_cursor = lane->next - (predecessor ? X86_JUMP_SIZE : 0);
    other_cursor = cold.next;
    lane->branch = lane->jump = NULL;

    Block *const block = add_block(address, x86_cursor);
    const Block **const last = &last_in_chunk[chunk_of((Addr)x86_cursor)];
    block->previous_in_chunk = *last;
    current = *last = block;
    if (predecessor)
        link_exit(predecessor, block);
    return block;
}

void linker_end_block(Bool ends_with_call)
{
    pad_start();
    tl_assert(x86_cursor < lane->end && other_cursor < cold.end);
    lane->next = x86_cursor;
    cold.next = other_cursor;
    if (ends_with_call)
        lane = lanes + (lane - lanes + 1) % LANE_COUNT;
}

void linker_add_foreign_block(Addr address)
{
    make_room(&cold, 2 * sizeof(Block));
    x86_cursor = cold.next;
    x86_load_constant(RAX, address);
    x86_jump(routines.leave);
    other_cursor = x86_cursor;
    add_block(address, cold.next);
    cold.next = other_cursor;
}

void linker_discard(Addr address)
{
    const Block *const block = block_at(address);
    if (!block)
        return;
    address_index_remove(&blocks, address, (UInt)(Addr)block);
    for (const Exit *exit = block->entrances; exit; exit = exit->next)
        aim_at_stub(exit);
    routines_forget_target(address);
    discarded_count++;
}

const Block *linker_block_around(Addr host_address)
{
    const UInt chunk = chunk_of(host_address);
    const Block *block = chunk < chunks_used ? last_in_chunk[chunk] : NULL;
    while (block && (Addr)block->code > host_address)
        block = block->previous_in_chunk;
    return block;
}

static void emit_routines(void)
{
    linker_clear();
    x86_cursor = arena.start;
    routines_init(&routine_targets);
    routines.flags = flags_routine_emit();
    tl_assert(x86_cursor < arena.start + ROUTINES_SIZE);
}

void linker_init(RoutineTargets targets, void (*translate)(Addr address))
{
    static const Feature feature = {.after_reservations_move = emit_routines};
    feature_register(&feature);
    reservation_init(&arena, (SizeT)CHUNK_COUNT * CHUNK_SIZE, True);
    reservation_commit(&arena, CHUNK_SIZE);
    address_index_init(&blocks);
    translate_address = translate;
    routine_targets = targets;
    routine_targets.find = find;
    routine_targets.resolve = resolve;
    emit_routines();
}

#include "tool/fast_path.h"

#include <pub_tool_libcassert.h>
#include <pub_tool_libcbase.h>

#include "tool/amd64.h"
#include "tool/cpu.h"

_Static_assert(GUEST_SP == AMD64_SP_OFFSET && GUEST_IP == AMD64_IP_OFFSET, "see cpu.h");

/* A block has at most 100 instructions, and each at most three markers. */
enum { PATCH_LIMIT = 512, TEMPLATE_HOLE_LIMIT = 8 };

/* A marker stores its number in the first shadow register, which nothing reads. */
enum { MARKER_OFFSET = sizeof(Registers) };

/* movq $number, MARKER_OFFSET(%rbp) */
typedef struct __attribute__((packed)) {
    UChar opcode[3];
    UInt offset;
    UInt number;
} Marker;

typedef struct __attribute__((packed)) {
    UInt value;
} Unaligned;

typedef struct {
    UInt count;
    struct {
        UChar offset;
        UChar number;
    } holes[TEMPLATE_HOLE_LIMIT];
} HoleList;

extern const struct {
    const UChar *start;
    const UChar *end;
} fast_path_templates[FAST_PATH_COUNT];

static HoleList hole_lists[FAST_PATH_COUNT];
static Patch patches[PATCH_LIMIT];
static UInt patch_count;
static UInt rewritten_count;

void fast_path_init(void)
{
    for (UInt path = 0; path < FAST_PATH_COUNT; path++) {
        HoleList *const list = &hole_lists[path];
        const UChar *const start = fast_path_templates[path].start;
        for (const UChar *at = start; at + sizeof(UInt) <= fast_path_templates[path].end; at++) {
            const UInt number = ((const Unaligned *)at)->value - HOLE_MARK;
            if (number < HOLE_COUNT) {
                tl_assert(list->count < TEMPLATE_HOLE_LIMIT);
                list->holes[list->count].offset = at - start;
                list->holes[list->count++].number = number;
            }
        }
    }
}

void fast_path_begin_block(void)
{
    tl_assert2(rewritten_count == patch_count, "this Valgrind assembles a marker in a new way");
    patch_count = rewritten_count = 0;
}

void fast_path_add(IRSB *block, Patch patch)
{
    tl_assert(patch_count < PATCH_LIMIT);
    addStmtToIRSB(block, IRStmt_Put(MARKER_OFFSET, IRExpr_Const(IRConst_U64(patch_count))));
    patches[patch_count++] = patch;
}

Int fast_path_rewrite(UChar *code, Int size, Int capacity)
{
    const Marker *const marker = (const Marker *)code;
    if (size != sizeof *marker || marker->offset != MARKER_OFFSET || marker->opcode[0] != 0x48 ||
        marker->opcode[1] != 0xC7 || marker->opcode[2] != 0x85)
        return size;
    const Patch *const patch = &patches[marker->number];
    const UChar *const start = fast_path_templates[patch->path].start;
    const Int new_size = (Int)(fast_path_templates[patch->path].end - start);
    tl_assert(new_size <= capacity);
    VG_(memcpy)(code, start, new_size);
    const HoleList *const list = &hole_lists[patch->path];
    for (UInt i = 0; i < list->count; i++)
        ((Unaligned *)(code + list->holes[i].offset))->value = patch->holes[list->holes[i].number];
    rewritten_count++;
    return new_size;
}

#include "tool/instrument/fast_path.h"

#include <pub_tool_libcassert.h>
#include <pub_tool_libcbase.h>

#include "tool/arch/amd64.h"
#include "tool/calls/cpu.h"

_Static_assert(GUEST_SP == AMD64_SP_OFFSET && GUEST_IP == AMD64_IP_OFFSET, "see cpu.h");

/* A block has at most 100 instructions, and each a few markers, and two for each access. */
enum { PATCH_LIMIT = 4096, TEMPLATE_HOLE_LIMIT = 8, TEMPLATE_SIZE_LIMIT = 256 };

/* A marker stores minus its number, from 1, in the program counter. No code is at such an address,
 * and VEX moves no access to memory past a store there.
 *     movq $-number, AMD64_IP_OFFSET(%rbp) */
typedef struct __attribute__((packed)) {
    UChar opcode[3];
    UInt offset;
    Int value;
} Marker;

typedef struct __attribute__((packed)) {
    UInt value;
} Unaligned;

typedef struct {
    UInt hole_count;
    struct {
        UChar offset;
        UChar number;
    } holes[TEMPLATE_HOLE_LIMIT];
    UInt branch_count;
    UChar branches[TEMPLATE_HOLE_LIMIT]; /* the offsets of HOLE_RARELY */
} HoleList;

typedef struct {
    const UChar *start;
    const UChar *rarely;
    const UChar *end;
} Template;

extern const Template fast_path_templates[FAST_PATH_COUNT];
extern const Template fast_path_scripted_templates[FAST_PATH_COUNT];

static const Template *templates = fast_path_templates;
static HoleList hole_lists[FAST_PATH_COUNT];
static Patch patches[PATCH_LIMIT];
static UInt patch_count;
static UInt rewritten_count;

static void find_holes(const Template *template, HoleList *list)
{
    *list = (HoleList){0};
    tl_assert(template->end - template->start <= TEMPLATE_SIZE_LIMIT);
    for (const UChar *at = template->start; at + sizeof(UInt) <= template->end; at++) {
        const UInt number = ((const Unaligned *)at)->value - HOLE_MARK;
        tl_assert(list->hole_count < TEMPLATE_HOLE_LIMIT &&
                  list->branch_count < TEMPLATE_HOLE_LIMIT);
        if (number == HOLE_RARELY) {
            list->branches[list->branch_count++] = at - template->start;
        } else if (number < HOLE_COUNT) {
            list->holes[list->hole_count].offset = at - template->start;
            list->holes[list->hole_count++].number = number;
        }
    }
}

void fast_path_init(void)
{
    for (UInt path = 0; path < FAST_PATH_COUNT; path++)
        find_holes(&templates[path], &hole_lists[path]);
}

Bool fast_path_use_scripted(void)
{
    if (templates == fast_path_scripted_templates)
        return False;
    templates = fast_path_scripted_templates;
    fast_path_init();
    return True;
}

void fast_path_begin_block(void)
{
    tl_assert2(rewritten_count == patch_count, "this Valgrind assembles a marker in a new way");
    patch_count = rewritten_count = 0;
}

void fast_path_add(IRSB *block, Patch patch)
{
    tl_assert(patch_count < PATCH_LIMIT);
    patches[patch_count++] = patch;
    addStmtToIRSB(block, IRStmt_Put(AMD64_IP_OFFSET, mkIRExpr_HWord(-(HWord)patch_count)));
}

static const Patch *patch_marked_by(const UChar *code, Int size)
{
    const Marker *const marker = (const Marker *)code;
    const Bool is_marker = size == sizeof *marker && marker->offset == AMD64_IP_OFFSET &&
                           marker->opcode[0] == 0x48 && marker->opcode[1] == 0xC7 &&
                           marker->opcode[2] == 0x85 && (UInt)~marker->value < patch_count;
    return is_marker ? &patches[~marker->value] : NULL;
}

Bool fast_path_expand(const UChar *code, Int size)
{
    const Patch *const patch = patch_marked_by(code, size);
    if (!patch)
        return False;
    rewritten_count++;
    if (patch->position.address)
        host_code_mark(patch->position);

    const Template *const template = &templates[patch->path];
    const HoleList *const list = &hole_lists[patch->path];
    const Int hot_size = (Int)(template->rarely - template->start);
    UChar filled[TEMPLATE_SIZE_LIMIT];
    VG_(memcpy)(filled, template->start, template->end - template->start);
    for (UInt i = 0; i < list->hole_count; i++)
        ((Unaligned *)(filled + list->holes[i].offset))->value =
            patch->holes[list->holes[i].number];
    if (list->branch_count)
        host_code_add_cold(filled + hot_size, (Int)(template->end - template->rarely),
                           list->branches, list->branch_count, hot_size);
    host_code_add_hot(filled, hot_size);
    return True;
}

/* What GC.addRange and GC.addRoot have been given. */
#include <pub_tool_mallocfree.h>
#include <pub_tool_oset.h>

#include "tool/code/hook.h"
#include "tool/heap/gc.h"

typedef struct {
    UWord key; /* the start, inverted, since a set is only walked forwards */
    SizeT size;
} Entry;

static OSet *ranges;
static OSet *pointers;

static OSet *set_for(const Hook *hook)
{
    return hook->size ? ranges : pointers;
}

static void enter_remove(const Hook *hook, const Registers *registers)
{
    const UWord key = ~arch_argument(registers, hook->pointer);
    Entry *const entry = VG_(OSetGen_Remove)(set_for(hook), &key);
    if (entry)
        VG_(OSetGen_FreeNode)(set_for(hook), entry);
}

static void enter_add(const Hook *hook, const Registers *registers)
{
    enter_remove(hook, registers);
    const Entry added = {~arch_argument(registers, hook->pointer),
                         hook->size ? arch_argument(registers, hook->size) : 0};
    if (hook->size && !added.size)
        return;
    Entry *const entry = VG_(OSetGen_AllocNode)(set_for(hook), sizeof *entry);
    *entry = added;
    VG_(OSetGen_Insert)(set_for(hook), entry);
}

Bool gc_roots_cover(Addr location)
{
    const UWord key = ~location;
    VG_(OSetGen_ResetIterAt)(ranges, &key);
    const Entry *const entry = VG_(OSetGen_Next)(ranges);
    return entry && location - ~entry->key < entry->size;
}

static void visit_set(OSet *set, GcRootVisitor *visit, void *context)
{
    VG_(OSetGen_ResetIter)(set);
    for (const Entry *entry; (entry = VG_(OSetGen_Next)(set));)
        visit(~entry->key, entry->size, context);
}

void gc_roots_visit(GcRootVisitor *visit, void *context)
{
    visit_set(pointers, visit, context);
    visit_set(ranges, visit, context);
}

void gc_roots_init(void)
{
    static const Hook hooks[] = {
        {"gc_addRange", enter_add, .pointer = 1, .size = 2, .is_ordinary = True},
        {"gc_removeRange", enter_remove, .pointer = 1, .size = 2, .is_ordinary = True},
        {"gc_addRoot", enter_add, .pointer = 1, .is_ordinary = True},
        {"gc_removeRoot", enter_remove, .pointer = 1, .is_ordinary = True},
    };
    hook_register(hooks, sizeof hooks / sizeof *hooks);
    ranges =
        VG_(OSetGen_Create)(offsetof(Entry, key), NULL, VG_(malloc), "vgprof.d_roots", VG_(free));
    pointers = VG_(OSetGen_EmptyClone)(ranges);
}

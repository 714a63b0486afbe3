#include "tool/heap/boehm/boehm_marks.h"

#include <pub_tool_libcbase.h>

#include "tool/code/object.h"

static UWord (*get_gc_no)(void);
static Addr (*find_base)(Addr address);
static Int (*is_marked)(Addr base);

static void *find_function(const Mapping *mapping, const HChar *symbol)
{
    const Layout *const layout = &mapping->object->layout;
    for (const Part *part = layout->parts; part < layout->parts + layout->count; part++)
        if (part->symbol && VG_STREQ(part->symbol, symbol))
            return (void *)(part->start + mapping->bias);
    return NULL;
}

Bool boehm_marks_open(Addr code)
{
    const Mapping *const mapping = object_mapping_at(code);
    if (!mapping || !mapping->object)
        return False;
    get_gc_no = find_function(mapping, "GC_get_gc_no");
    find_base = find_function(mapping, "GC_base");
    is_marked = find_function(mapping, "GC_is_marked");
    return get_gc_no && find_base && is_marked;
}

UWord boehm_marks_count_collections(void)
{
    return get_gc_no();
}

Bool boehm_marks_is_kept(Addr address)
{
    const Addr base = find_base(address);
    return base && is_marked(base);
}

#include "tool/code/hook.h"

#include <pub_tool_libcassert.h>
#include <pub_tool_libcbase.h>

#include "tool/base/vector.h"

typedef struct {
    const HChar *name;
    UInt shows;
} Section;

/* Every symbol of every object is looked up, so only the start of a name is hashed. */
enum { SLOT_COUNT = 4096, HASHED_LENGTH = 24 };

static const Hook *slots[SLOT_COUNT];
static UInt hook_count;
static Vector sections; /* Section */
static UInt shown_flags;

/* Link-time optimisation renames a function that it has made local, but keeps its arguments. */
static Bool is_symbol_of(const Hook *hook, const HChar *symbol)
{
    const HChar *name = hook->symbol;
    while (*name && *name == *symbol)
        name++, symbol++;
    if (*name || !*symbol)
        return !*name;
    const Bool is_renamed = VG_STREQN(10, symbol, ".lto_priv.") || VG_STREQN(6, symbol, ".llvm.");
    return is_renamed && VG_(strchr)(symbol + 1, '.') == VG_(strrchr)(symbol, '.');
}

static const Hook **slot_for(const HChar *symbol, Bool is_local)
{
    UInt slot = 0;
    for (UInt i = 0; i < HASHED_LENGTH && symbol[i] && symbol[i] != '.'; i++)
        slot = slot * 31 + (UChar)symbol[i];
    for (const Hook *hook; (hook = slots[slot % SLOT_COUNT]); slot++)
        if (hook->is_local == is_local && is_symbol_of(hook, symbol))
            break;
    return &slots[slot % SLOT_COUNT];
}

void hook_register(const Hook *hooks, UInt count)
{
    hook_count += count;
    tl_assert(hook_count < SLOT_COUNT / 2);
    for (UInt i = 0; i < count; i++)
        *slot_for(hooks[i].symbol, hooks[i].is_local) = &hooks[i];
}

const Hook *hook_for_definition(const HChar *symbol, Bool is_local)
{
    const Hook *const general = *slot_for(symbol, False);
    const Hook *const local = general && is_local ? *slot_for(symbol, True) : NULL;
    return local ? local : general;
}

void hook_register_section(const HChar *name, UInt shows)
{
    *VECTOR_REACH(&sections, Section, sections.count) = (Section){name, shows};
}

void hook_note_section(const HChar *name)
{
    for (UInt i = 0; i < sections.count; i++)
        if (VG_STREQ(VECTOR_AT(&sections, Section, i)->name, name))
            hook_show(VECTOR_AT(&sections, Section, i)->shows);
}

void hook_show(UInt flags)
{
    shown_flags |= flags;
}

UInt hook_shown_flags(void)
{
    return shown_flags;
}

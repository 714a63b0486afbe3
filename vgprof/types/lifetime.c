#include "config.h"

#include "types/lifetime.h"

#include "types/walk.h"

/* In instructions. */
enum { LOOKAHEAD_BUDGET = 40 };

static bool is_parameter(const Home *home)
{
    return home->variable->tag == DW_TAG_formal_parameter;
}

/* The line of `scope` that the instruction belongs to, through any inlined calls. */
static SymbolsPlace place_in(SymbolsObject *object, const Scope *scope, uint64_t address)
{
    const SymbolsLocation location = symbols_object_locate(object, address);
    SymbolsPlace place = location.place;
    for (const SymbolsInline *call = location.inlined; call && !scope_encloses(call->scope, scope);
         call = call->outer)
        place = call->called;
    return place;
}

/* Whether the instruction is in an inlined constructor of a class that is no part of the variable.
 */
static bool constructs_another(const Pursuit *pursuit, const Scope *scope, const Home *home)
{
    Die *outermost = NULL;
    for (const Scope *call = pursuit->location.scope; call != scope; call = call->outer) {
        Die *const class = layout_constructed_class(call->die);
        outermost = class ? class : outermost;
    }
    g_autofree char *name = outermost ? layout_name(outermost) : NULL;
    return name && !layout_contains(home->type, name);
}

/* The first call or branch from `address` on, or 0. */
static uint64_t find_next_transfer(Code *code, uint64_t address)
{
    const Machine start = machine_at_entry(code, address, NULL);
    g_autoptr(Walk) walk = walk_new(code, &start, LOOKAHEAD_BUDGET);
    while (walk_advance(walk)) {
        const Step step = walk_execute(walk);
        if (step.kind != STEP_OTHER || walk_effect(walk)->next[1])
            return step.address;
    }
    return 0;
}

static bool is_in_scope(const Pursuit *pursuit, const Scope *scope, const Die *variable,
                        uint64_t address)
{
    if (!scope_encloses(scope, code_locate(pursuit->code, address).scope))
        return false;
    const GPtrArray *const homes = variables_near(pursuit->knowledge->variables, scope, address);
    for (guint i = 0; i < homes->len; i++) {
        const Home *const home = homes->pdata[i];
        if (home->variable == variable && range_has(home->range, address))
            return true;
    }
    return false;
}

bool lifetime_has_begun(const Pursuit *pursuit, const Scope *scope, const Home *home,
                        uint64_t address)
{
    if (!home->is_lasting || is_parameter(home))
        return true;
    const SymbolsPlace declared = symbols_object_declaration(pursuit->object, home->variable);
    SymbolsPlace place = place_in(pursuit->object, scope, address);
    /* Optimized code may have no line, or that of a header. The block's own call came before it. */
    if ((!place.line || place.file != declared.file) && !pursuit->is_in_callee &&
        scope_encloses(scope, pursuit->call_scope))
        place = place_in(pursuit->object, scope, pursuit->call_address);
    /* Lines of two files have no order, as in a generated parser with its grammar's actions. */
    if (!declared.line || (place.line && place.file != declared.file))
        return true;
    return place.line > declared.line ||
           (place.line == declared.line && !constructs_another(pursuit, scope, home));
}

bool lifetime_has_store(const Pursuit *pursuit, const Scope *scope, const Home *home,
                        uint64_t address)
{
    if (!lifetime_has_begun(pursuit, scope, home, address))
        return false;
    /* gcc may give a temporary's store to a shared slot a line of the variable: its declaration, or
     * the end of its scope. The calls and branches that follow keep their own lines. */
    const uint64_t next = is_parameter(home) ? 0 : find_next_transfer(pursuit->code, address);
    if (!next || !is_in_scope(pursuit, scope, home->variable, next))
        return true;
    const SymbolsPlace declared = symbols_object_declaration(pursuit->object, home->variable);
    const SymbolsPlace place = place_in(pursuit->object, scope, next);
    return !place.line || place.file != declared.file || place.line >= declared.line;
}

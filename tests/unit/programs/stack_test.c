/* Calls, unwinds, watches, switches and grafts at random, on shadow stacks and on plain lists of
 * what is in progress. Then it cancels a watch in each way that there is. */
#include <pub_tool_libcbase.h>

#include "tool/calls/stack.h"
#include "tool/calls/watch.h"
#include "tree_neighbours.h"
#include "unit.h"

enum {
    STACK_COUNT = 3,
    THREAD_COUNT = 4,
    ENTRY_LIMIT = 100,
    BASE = 1 << 20,
    FRAME_SIZE = 64,
    STEPS = 100000,
};

/* A function, or else a watch, that ends when the stack pointer rises above `sp`. */
typedef struct {
    Addr sp;
    UInt function;
    const WatchKind *kind;
    UWord name;
} Entry;

typedef struct {
    Stack *stack;
    UInt thread;
    UInt count;
    Entry entries[ENTRY_LIMIT];
} Model;

typedef struct {
    UWord name;
    Bool has_returned;
    Bool is_dropped;
    const Node *running;
} Ending;

static WatchKind prompt;
static WatchKind late = {.ends_late = True};
static const Registers registers;
static const Site *site;
static NodeRef roots[THREAD_COUNT];
static Model models[STACK_COUNT];
static Model *model = models;
static Ending endings[ENTRY_LIMIT];
static UInt ending_count;

static void note_ending(const Watch *watch, const Registers *returning)
{
    endings[ending_count++] =
        (Ending){watch->notes[0], returning == &registers, watch->is_dropped, tree_running()};
}

static Addr top_sp(void)
{
    return model->count ? model->entries[model->count - 1].sp : BASE;
}

/* The context must be that of the first `count` entries. */
static void check_context(const Node *context, UInt count)
{
    while (count--) {
        if (model->entries[count].kind)
            continue;
        CHECK(context->kind == RECORD_CALL && context->function == model->entries[count].function);
        context = node_at(context->parent);
    }
    CHECK(node_ref(context) == roots[model->thread]);
}

static UInt count_at_or_above(Addr sp)
{
    UInt count = 0;
    while (count < model->count && model->entries[count].sp >= sp)
        count++;
    return count;
}

static void check_watches(const WatchKind *kind)
{
    const Watch *watch = watch_innermost(kind);
    for (UInt i = model->count; i--;) {
        if (model->entries[i].kind != kind)
            continue;
        CHECK(watch->notes[0] == model->entries[i].name);
        check_context(node_at(watch->node), i);
        if (!kind->ends_late)
            return;
        watch = watch->outer;
    }
    CHECK(!watch);
}

static void check_stack(void)
{
    CHECK(stack_running() == model->stack && stack_top_sp() == top_sp());
    check_context(tree_running(), model->count);
    check_watches(&prompt);
    check_watches(&late);

    const Addr sp = BASE - random_below(BASE - top_sp() + FRAME_SIZE);
    const UInt count = count_at_or_above(sp);
    check_context(stack_context_at(model->stack, sp), count);
    CHECK(stack_frame_below(sp) == (count < model->count ? model->entries[count].sp : 0));
    CHECK(!stack_context_at(model->stack, BASE + 1));
}

/* ---- Random steps ---- */

/* Each depth has functions of its own, so that none is folded. */
static void enter(Addr sp)
{
    const UInt function = 1 + 2 * model->count + random_below(2);
    stack_enter(site, function, function);
    model->entries[model->count++] = (Entry){sp, function};
}

static void call(void)
{
    stack_push(top_sp() - FRAME_SIZE, FRAME_PLAIN, site->id);
    enter(top_sp() - FRAME_SIZE);
}

static void begin_watch(WatchKind *kind)
{
    static UWord last_name;
    const Entry entry = {top_sp(), 0, kind, ++last_name};
    watch_begin(kind, entry.sp, note_ending)->notes[0] = entry.name;
    model->entries[model->count++] = entry;
    CHECK(!watch_begin_outermost(kind, entry.sp, note_ending));
}

static const Ending *check_ending(UInt number, const Entry *watch, Addr returned_from)
{
    const Ending *const ending = &endings[number];
    CHECK(number < ending_count && ending->name == watch->name && !ending->is_dropped);
    CHECK(ending->has_returned == (watch->sp == returned_from));
    return ending;
}

/* Ends the call whose entry had `sp`, and all within it. */
static void leave(Addr sp, Bool returns)
{
    const Addr after = sp + VG_MAX(ARCH_CALL_PUSHES, 1);
    const Addr returned_from = returns ? after - ARCH_CALL_PUSHES : 0;
    const UInt left = count_at_or_above(after);
    ending_count = 0;
    stack_unwind(after, returns ? &registers : NULL);

    UInt number = 0;
    UInt running = model->count;
    for (UInt i = model->count; i-- > left;) {
        const Entry *const entry = &model->entries[i];
        if (entry->kind == &prompt)
            check_context(check_ending(number++, entry, returned_from)->running, running);
        else if (entry->kind == &late || !i || entry->sp != entry[-1].sp)
            running = i;
    }
    for (UInt i = left; i < model->count; i++)
        if (model->entries[i].kind == &late)
            check_context(check_ending(number++, &model->entries[i], returned_from)->running, left);
    CHECK(number == ending_count);
    model->count = left;
}

static void begin_stack(Model *fresh)
{
    *fresh = (Model){stack_new(node_at(roots[0]), BASE)};
}

static void drop_stack(Model *dropped)
{
    ending_count = 0;
    stack_free(dropped->stack);
    UInt number = 0;
    for (UInt i = dropped->count; i--;) {
        if (!dropped->entries[i].kind)
            continue;
        const Ending *const ending = &endings[number++];
        CHECK(ending->name == dropped->entries[i].name);
        CHECK(ending->is_dropped == dropped->entries[i].kind->ends_late && !ending->has_returned);
    }
    CHECK(number == ending_count);
}

static void switch_stacks(void)
{
    CHECK(stack_switch(NULL) == model->stack && tree_running() == tree_nowhere());
    model = &models[random_below(STACK_COUNT)];
    if (!random_below(10)) {
        drop_stack(model);
        begin_stack(model);
    }
    model->thread = random_below(THREAD_COUNT);
    stack_graft(model->stack, node_at(roots[model->thread]));
    stack_switch(model->stack);
}

static void visit_all(NodeVisitor *visit)
{
    for (UInt i = 0; i < THREAD_COUNT; i++)
        visit(&roots[i]);
    for (UInt i = 0; i < STACK_COUNT; i++)
        stack_visit_nodes(models[i].stack, visit);
}

static void step(void)
{
    const UInt dice = random_below(1000);
    const UInt calls = (BASE - top_sp()) / FRAME_SIZE;
    if (dice < 2)
        tree_compact(visit_all, False);
    else if (dice < 20)
        switch_stacks();
    else if (!calls)
        call();
    else if (dice < 30 || model->count == ENTRY_LIMIT)
        leave(top_sp() + random_below(calls) * FRAME_SIZE, random_below(2));
    else if (dice < 380)
        leave(top_sp(), True);
    else if (dice < 500)
        begin_watch(random_below(2) ? &prompt : &late);
    else if (dice < 570)
        enter(top_sp());
    else
        call();
}

/* ---- Cancelling ---- */

/* Begins a watch and a region in a new call, and returns the region. */
static UInt begin_region(void)
{
    call();
    begin_watch(&late);
    enter(top_sp());
    return tree_running()->function;
}

/* The model keeps the region and the watch, so the test must end their call. */
static void cancel(UInt region)
{
    ending_count = 0;
    watch_cancel(&late, region);
    CHECK(!watch_innermost(&late));
}

static void end_only_call(void)
{
    stack_unwind(BASE, &registers);
    model->count = 0;
    CHECK(ending_count == 0);
    check_stack();
}

static void test_cancelling_a_running_region(void)
{
    cancel(begin_region());
    check_context(tree_running(), 1);
    CHECK(stack_top_kind() == FRAME_PLAIN);
    end_only_call();
}

static void test_cancelling_from_a_callee(void)
{
    const UInt region = begin_region();
    const Addr sp = top_sp();
    call();
    call();
    cancel(region);
    check_context(tree_running(), model->count);
    stack_unwind(sp - FRAME_SIZE, &registers);
    check_context(tree_running(), model->count - 1);
    stack_unwind(sp, &registers);
    check_context(tree_running(), 1);
    end_only_call();
}

static void test_cancelling_after_a_tail_call(void)
{
    const UInt region = begin_region();
    enter(top_sp());
    cancel(region);
    check_context(tree_running(), model->count);
    end_only_call();
}

int main(void)
{
    tree_init();
    tree_set_budget(1 << 28);
    site = new_site(SITE_INDIRECT, 0);
    for (UInt i = 0; i < THREAD_COUNT; i++)
        roots[i] = node_ref(tree_new_root(i + 1));
    for (UInt i = 0; i < STACK_COUNT; i++)
        begin_stack(&models[i]);
    stack_switch(model->stack);

    for (UInt i = 0; i < STEPS; i++) {
        step();
        check_stack();
    }
    leave(BASE - FRAME_SIZE, False);
    test_cancelling_a_running_region();
    test_cancelling_from_a_callee();
    test_cancelling_after_a_tail_call();
    return 0;
}

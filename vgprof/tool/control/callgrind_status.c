#include "tool/control/callgrind_status.h"

#include <pub_tool_basics.h>
#include <pub_tool_gdbserver.h>
#include <pub_tool_libcbase.h>
#include <pub_tool_mallocfree.h>
#include <pub_tool_threadstate.h>

#include "tool/base/vector.h"
#include "tool/calls/thread.h"
#include "tool/calls/tree.h"
#include "tool/control/counting.h"
#include "tool/control/dump.h"
#include "tool/control/symbolizer.h"

static Bool is_context(const Node *node)
{
    return node->kind == RECORD_CALL || node->kind == RECORD_MEMBER;
}

/* By node number, for the caller to VG_(free). */
static ULong *sum_subtrees(void)
{
    ULong *const sums = VG_(calloc)("vgprof.status", tree_count() + 1, sizeof *sums);
    Node *const running = tree_running();
    tree_move_to(tree_nowhere());
    for (const Node *node = tree_nowhere() + tree_count() - 1; node > tree_nowhere(); node--) {
        if (!is_context(node))
            continue;
        sums[tree_number(node)] += node->instructions;
        sums[tree_number(node_at(node->parent))] += sums[tree_number(node)];
    }
    tree_move_to(running);
    return sums;
}

/* Functions and sites are numbered as they first run. */
static void print_statistics(void)
{
    ULong calls = 0;
    UInt contexts = 0;
    UInt functions = 0;
    UInt sites = 0;
    for (const Node *node = tree_nowhere() + 1; node < tree_nowhere() + tree_count(); node++) {
        calls += node->kind == NODE_STAY ? 0 : node->calls;
        if (node->kind != RECORD_CALL)
            continue;
        contexts++;
        functions = VG_MAX(functions, node->function);
        sites = VG_MAX(sites, node->site);
    }
    VG_(gdb_printf)
    ("executed-bbs: %llu\nexecuted-calls: %llu\ndistinct-calls: %u\ndistinct-functions: %u\n"
     "distinct-contexts: %u\nevents: Ir\npart: %u\n",
     instruction_clock.blocks, calls, sites, functions, contexts, dump_describe().part);
}

static void print_function(ThreadId id, UInt depth, UInt function)
{
    const HChar *const symbol = code_symbol(function);
    HChar *const spellings = symbol ? symbolizer_spell(symbol) : NULL;
    if (spellings)
        spellings[VG_(strcspn)(spellings, "\n")] = '\0';
    VG_(gdb_printf)("function-%u-%u: %s\n", id, depth, spellings ? spellings + 1 : "???");
    VG_(free)(spellings);
}

/* Each function is followed by the figures of the call that it is making. */
static void print_stack(ThreadId id, const Node *innermost, const ULong *sums)
{
    static Vector frames; /* const Node *, the innermost first */
    frames.count = 0;
    const Node *root = innermost;
    for (; is_context(root); root = node_at(root->parent))
        *VECTOR_REACH(&frames, const Node *, frames.count) = root;
    VG_(gdb_printf)
    ("events-%u: %llu\nframes-%u: %u\n", id, sums[tree_number(root)], id, frames.count);
    for (UInt depth = 0; depth < frames.count; depth++) {
        const Node *const frame = *VECTOR_AT(&frames, const Node *, frames.count - 1 - depth);
        if (depth)
            VG_(gdb_printf)
        ("calls-%u-%u: %llu\nevents-%u-%u: %llu\n", id, depth - 1, frame->calls, id, depth - 1,
         sums[tree_number(frame)]);
        print_function(id, depth, frame->function);
    }
}

void callgrind_status_print(void)
{
    VG_(gdb_printf)("instrumentation: %s\n", counting_is_enabled() ? "on" : "off");
    if (!counting_is_enabled())
        return;
    print_statistics();
    VG_(gdb_printf)("threads:");
    for (ThreadId id = 1; id < VG_N_THREADS; id++)
        if (thread_context(id))
            VG_(gdb_printf)(" %u", id);
    VG_(gdb_printf)("\n");
    ULong *const sums = sum_subtrees();
    for (ThreadId id = 1; id < VG_N_THREADS; id++)
        if (thread_context(id))
            print_stack(id, thread_context(id), sums);
    VG_(free)(sums);
}

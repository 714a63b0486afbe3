/* How a part of the collector joins the events that concern them all. */
#ifndef VGPROF_TOOL_BASE_FEATURE_H
#define VGPROF_TOOL_BASE_FEATURE_H

#include "tool/base/vector.h"

/* Any member may be NULL. A dump calls the first three, in this order. */
typedef struct {
    /* Brings up to date the counts that the last segment of the tree will hold. */
    void (*prepare_dump)(void);
    /* Adds its chunks to the raw record, after that segment. */
    void (*record)(void);
    /* Starts counting from zero. What is in progress stays so, and live blocks stay live. */
    void (*zero)(void);
    /* In a forked child, before `zero`. `id` is the one thread that the child has. */
    void (*start_child)(ThreadId id);
    /* The program has unmapped a range, or mapped something over it. */
    void (*unmap)(Addr start, SizeT size);
    /* Called before that, if the range held code. */
    void (*unmap_code)(void);
    /* The program has mapped the code of an ELF object at that address. */
    void (*map_object)(Addr code);
    /* The program has changed the protection of a range. */
    void (*protect)(void);
    /* All translations are discarded, and the reservations may be elsewhere, with zeros. */
    void (*after_reservations_move)(void);
    /* The program is about to call mmap with these arguments. */
    void (*before_mmap)(const UWord *arguments);
    void (*before_system_call)(ThreadId id, UInt number, const UWord *arguments);
    void (*after_system_call)(ThreadId id, UInt number, const UWord *arguments, SysRes result);
    /* The thread has not run yet. The program's first one comes here too. */
    void (*create_thread)(ThreadId id);
    /* The running thread is about to give way to another. */
    void (*leave_thread)(void);
    /* The thread still has its shadow stack. */
    void (*end_thread)(ThreadId id);
} Feature;

/* The feature must outlive the run. Features are called in the order in which they registered. */
void feature_register(const Feature *feature);

extern Vector registered_features; /* const Feature * */

/* NULL past the last. Every system call of the program goes through them all. */
static inline const Feature *feature_numbered(UInt index)
{
    return index < registered_features.count
               ? *VECTOR_AT(&registered_features, const Feature *, index)
               : NULL;
}

/* Calls one member of every feature that has it: FEATURES_CALL(unmap, start, size). */
#define FEATURES_CALL(member, ...)                                                                 \
    for (UInt index_ = 0; feature_numbered(index_); index_++)                                      \
        if (feature_numbered(index_)->member)                                                      \
    feature_numbered(index_)->member(__VA_ARGS__)

#endif

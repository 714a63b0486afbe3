/* From an address in an ELF object to its source line and the inlined calls around it.
 *
 * Addresses are those of the file, not those it was loaded at. Nothing is read until it is asked
 * for: a unit's line table at the first address in that unit, a function's inlined calls at the
 * first address in that function. Both are kept, so addresses may come in any order, and an object
 * that stays open answers a later dump from memory.
 *
 * An object is for one thread at a time; different objects may be used by different threads. Every
 * string and SymbolsInline lives as long as its object. Equal strings of one object are the same
 * pointer. Strings are the file's own bytes, which need not be UTF-8 or printable. */
#ifndef VGPROF_SYMBOLS_OBJECT_H
#define VGPROF_SYMBOLS_OBJECT_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#include "record/record.h"
#include "symbols/place.h"

typedef struct SymbolsObject SymbolsObject;

/* A function of the source. Two are the same if their names and places are. */
typedef struct {
    const char *name; /* as symbols_demangle gives it for the function's out-of-line copy */
    SymbolsPlace declared;
} SymbolsFunction;

/* One inlined call. The same call is always the same pointer. */
typedef struct SymbolsInline {
    const struct SymbolsInline *outer; /* the inlined call it is in; NULL if directly in the host */
    SymbolsFunction function;
    SymbolsPlace called;       /* a line of `outer`, or of the host */
    const struct Scope *scope; /* as in symbols/code.h */
} SymbolsInline;

typedef struct {
    SymbolsPlace place;           /* a line of `inlined`, or of the host */
    const SymbolsInline *inlined; /* the innermost inlined call; NULL in the host's own code */
    uint64_t end;                 /* the answer holds for every address from this one up to `end` */
} SymbolsLocation;

/* Opens the object at `path`, with its DWARF in `debug_path` unless that is "". Fails, with a
 * message that names the file, if either cannot be read or no longer has the stamp in `stamps`.
 * An object without DWARF opens, and knows no places. */
SymbolsObject *symbols_object_open(const char *path, const char *debug_path,
                                   const RecordObject *stamps, GError **error);

void symbols_object_close(SymbolsObject *object);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SymbolsObject, symbols_object_close)

/* Where the instruction at `address` comes from. What the DWARF does not tell is left zero, except
 * that `end` is always above `address`. */
SymbolsLocation symbols_object_locate(SymbolsObject *object, uint64_t address);

/* The out-of-line function that holds `address`: the place where its definition begins, which is
 * the same for all its clones and inlined copies, and its name in the DWARF, for want of a symbol.
 * Without a description of the function, as in assembly, the name is NULL and the place is that of
 * the address. */
SymbolsFunction symbols_object_function(SymbolsObject *object, uint64_t address);

/* Where an entry of the object's DWARF, as in symbols/die.h, is declared. */
struct Die;
SymbolsPlace symbols_object_declaration(SymbolsObject *object, struct Die *die);

/* The object's functions and entries, for symbols/code.h. */
struct Code *symbols_object_code(SymbolsObject *object);

/* One line on the first thing in the object's DWARF that could not be read so far, naming the file
 * and the cause, or NULL. Ask after the last lookup. */
const char *symbols_object_problem(const SymbolsObject *object);

#endif

/* The C++ names of DWARF's types and functions, put together as the demangler would write them. */
#ifndef VGPROF_SYMBOLS_SPELLING_H
#define VGPROF_SYMBOLS_SPELLING_H

#include "symbols/die.h"

/* A type, qualified, with its typedefs resolved; to be freed with g_free. A class without a name
 * has that of the typedef which led to it. What is unknown is written as "?". */
char *spelling_of_type(Die *type);

/* A function, qualified and with its parameters; to be freed with g_free. */
char *spelling_of_function(Die *function);

/* Whether `alias` is a typedef that is its type's only name, as wchar_t is in C. */
bool spelling_keeps_typedef(Die *alias);

/* The number of elements in one dimension of an array; 0 if it is not fixed. */
uint64_t spelling_length_of(Die *dimension);

#endif

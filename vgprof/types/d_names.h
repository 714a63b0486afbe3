/* Reads D types out of the demangled names of the runtime's and Phobos's templates. Any text is
 * safe. Each result is to be freed with g_free, and is NULL if the name is not of that kind. */
#ifndef VGPROF_TYPES_D_NAMES_H
#define VGPROF_TYPES_D_NAMES_H

/* The array that a function allocates without a TypeInfo: "int[]" for a method of
 * std.array.Appender!(int[]). As with a TypeInfo, the elements' qualifiers are left out. */
char *d_names_array_of(const char *function);

/* "int[string] entry" for the struct that later runtimes make one of, and so for the other parts of
 * an associative array. */
char *d_names_map_part(const char *type);

#define D_NAMES_NESTED_ARRAY_TEMPLATE "core.internal.array.construction._d_newarraymTX!("

/* The type of the table that `function`, an instance of that template, allocates. NULL if the array
 * has more than two dimensions, and so tables of several types. */
char *d_names_table_of_rows(const char *function);

#endif

/* Stands between Valgrind's core and one of its own functions, through the linker's --wrap. Each
 * wrapped name is listed in this folder's local.mk. */
#ifndef VGPROF_TOOL_CORE_WRAP_H
#define VGPROF_TOOL_CORE_WRAP_H

/* Declares the core's function as real_NAME, and wrapped_NAME as what the core calls instead. */
#define WRAP(prefix, result, name, parameters)                                                     \
    result real_##name parameters __asm__("__real_" prefix #name);                                 \
    result wrapped_##name parameters __asm__("__wrap_" prefix #name)

#endif

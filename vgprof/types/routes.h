/* Finds the instructions that lead from a function's entry to one of its calls. Each function is
 * searched once, and only as far as its calls are asked for. */
#ifndef VGPROF_TYPES_ROUTES_H
#define VGPROF_TYPES_ROUTES_H

#include "types/stack.h"

typedef struct Routes Routes;

Routes *routes_new(void);
void routes_free(Routes *routes);

/* In a route, it stands for instructions that could not be found, such as those after a jump
 * through a table. What comes before it has set up the frame. */
enum { ROUTE_GAP = 0 };

/* The addresses from the frame's entry to its site, both included: the shortest way through code
 * that ran, if there is one. Free with g_array_unref. */
GArray *routes_find(Routes *routes, const TypesFrame *frame);

#endif

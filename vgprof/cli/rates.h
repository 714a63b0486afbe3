/* The miss rates of a profile with simulations. */
#ifndef VGPROF_CLI_RATES_H
#define VGPROF_CLI_RATES_H

#include "cli/view.h"

/* Adds a column to the row for each rate that explains `event`: those that it is a term of, and for
 * the estimate of cycles those of data and branches. */
void rates_put(Grid *grid, const View *view, const GroupCosts *costs, uint32_t event);

/* Prints a line for each of the totals' rates, with its label in so many columns. */
void rates_print(const View *view, int label_width, FILE *stream);

#endif

/* Stands in for the modules around the tree. There are no columns and no counters. */
#ifndef TREE_NEIGHBOURS_H
#define TREE_NEIGHBOURS_H

#include "tool/base/vector.h"
#include "tool/calls/site.h"

/* The RecordNode items that have been recorded. */
extern Vector recorded_nodes;

/* A site that takes the slot `index`, and may lead to code that goes away. */
const Site *new_site(SiteKind kind, UInt index);

#endif

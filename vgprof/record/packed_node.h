/* A RecordNode as a raw record stores it: five numbers of number.h, about a fifth of its size.
 * The first has the kind in its low bits, and above them how many nodes back the parent is. */
#ifndef VGPROF_RECORD_PACKED_NODE_H
#define VGPROF_RECORD_PACKED_NODE_H

#include "record/number.h"
#include "record/record.h"

enum { PACKED_NODE_NUMBERS = 5, PACKED_NODE_LIMIT = 35, PACKED_NODE_KIND_BITS = 2 };

/* `number` is the node's own. Needs room for PACKED_NODE_LIMIT bytes. Returns the end. */
static inline uint8_t *packed_node_write(uint8_t *at, uint32_t number, const RecordNode *node)
{
    at = number_pack(at, (uint64_t)(number - node->parent) << PACKED_NODE_KIND_BITS | node->kind);
    at = number_pack(at, node->site);
    at = number_pack(at, node->function);
    at = number_pack(at, node->calls);
    return number_pack(at, node->instructions);
}

/* Moves `*at` past the node. Returns false if it is cut short. */
static inline bool packed_node_read(const uint8_t **at, const uint8_t *end, uint32_t number,
                                    RecordNode *node)
{
    uint64_t head;
    uint64_t site;
    uint64_t function;
    uint64_t calls;
    uint64_t instructions;
    if (!number_unpack(at, end, &head) || !number_unpack(at, end, &site) ||
        !number_unpack(at, end, &function) || !number_unpack(at, end, &calls) ||
        !number_unpack(at, end, &instructions))
        return false;
    *node = (RecordNode){head % (1 << PACKED_NODE_KIND_BITS),
                         number - (head >> PACKED_NODE_KIND_BITS),
                         site,
                         function,
                         calls,
                         instructions};
    return true;
}

#endif

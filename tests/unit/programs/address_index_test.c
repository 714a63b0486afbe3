/* Compares an index with an array of the addresses that were put in it. */
#include "tool/base/address_index.h"

#include "unit.h"

enum { VALUE_LIMIT = 20000, STEP_COUNT = 200000 };

static AddressIndex by_address;
static Addr addresses[VALUE_LIMIT]; /* by value; 0 if that is not in the index */

static UInt count_finds(Addr address, UInt value)
{
    UInt finds = 0;
    ADDRESS_INDEX_FOR_EACH (found, &by_address, address) {
        CHECK(addresses[found]);
        finds += found == value;
    }
    return finds;
}

/* The addresses are so dense that many have several values, and long runs of slots are full. */
int main(void)
{
    UInt count = 0;
    address_index_init(&by_address);
    for (UInt step = 0; step < STEP_COUNT; step++) {
        const UInt value = 1 + random_below(VALUE_LIMIT - 1);
        const Addr address = addresses[value];
        if (address) {
            CHECK(count_finds(address, value) == 1);
            address_index_remove(&by_address, address, value);
            addresses[value] = 0;
            CHECK(count_finds(address, value) == 0);
            count--;
        } else {
            addresses[value] = (random_below(3) << 32) + 1 + random_below(VALUE_LIMIT);
            address_index_add(&by_address, addresses[value], value);
            count++;
        }
        CHECK(by_address.count == count);
    }
    return 0;
}

// The containers of abseil and Boost. The comments are as in typed.cpp.
// clang-format off
#include <absl/container/btree_map.h>
#include <absl/container/btree_set.h>
#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <absl/container/inlined_vector.h>
#include <absl/container/node_hash_map.h>
#include <boost/circular_buffer.hpp>
#include <boost/container/deque.hpp>
#include <boost/container/flat_map.hpp>
#include <boost/container/list.hpp>
#include <boost/container/map.hpp>
#include <boost/container/small_vector.hpp>
#include <boost/make_shared.hpp>
#include <boost/unordered_map.hpp>

#include "probe.h"

struct Item {
    long id;
    double x, y;
};

FRAME void abseil()
{
    absl::flat_hash_map<int, Item> items;
    items[1]; // is: absl::flat_hash_map<int, Item> storage
    absl::flat_hash_map<long, std::string> names;
    names[1].resize(100); // is: absl::flat_hash_map<long, std::string> storage; std::string
    absl::flat_hash_set<int> set;
    set.insert(1); // is: absl::flat_hash_set<int> storage
    absl::node_hash_map<int, Item> nodes;
    nodes[1]; // is: absl::node_hash_map<int, Item> node; absl::node_hash_map<int, Item> buckets
    absl::btree_map<int, Item> tree;
    tree[1]; // is: absl::btree_map<int, Item> node
    absl::btree_multiset<long> repeats;
    repeats.insert(1); // is: absl::btree_multiset<long> node
    absl::InlinedVector<Item, 2> few(5); // is: absl::InlinedVector<Item, 2> storage
    KEEP(&items); KEEP(&names); KEEP(&set); KEEP(&nodes); KEEP(&tree); KEEP(&repeats); KEEP(&few);
}

FRAME void of_boost()
{
    boost::container::vector<Item> vector(3); // is: boost::container::vector<Item> storage
    boost::container::small_vector<Item, 2> few;
    few.resize(5); // is: boost::container::small_vector<Item> storage
    boost::container::flat_map<int, boost::container::vector<int>> flat;
    flat[1].resize(3); // is: boost::container::flat_map<int, boost::container::vector<int>> storage; boost::container::vector<int> storage
    boost::container::map<int, Item> map;
    map[1]; // is: boost::container::map<int, Item> node
    boost::container::list<Item> list(1); // is: boost::container::list<Item> node
    boost::container::deque<Item> queue(3); // is: boost::container::deque<Item> storage; boost::container::deque<Item> index
    boost::unordered_map<int, Item> table;
    table[1]; // is: boost::unordered_map<int, Item> node; boost::unordered_map<int, Item> buckets
    boost::circular_buffer<Item> ring(3); // is: boost::circular_buffer<Item> storage
    auto shared = boost::make_shared<Item>(); // is: boost::shared_ptr<Item> storage
    KEEP(&vector); KEEP(&few); KEEP(&flat); KEEP(&map); KEEP(&list); KEEP(&queue); KEEP(&table);
    KEEP(&ring); KEEP(&shared);
}

int main()
{
    abseil();
    of_boost();
}

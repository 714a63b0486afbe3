// Input for a compiler: ordinary use of the standard library, once for each of COPIES types.
#include <algorithm>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

template <int N> struct Item {
    std::string name;
    int weight[N + 1];
};

template <int N> __attribute__((noinline)) std::size_t catalogue(int count)
{
    std::vector<Item<N>> items;
    for (int i = 0; i < count; i++)
        items.push_back({std::to_string(i * 7 % 10), {i}});
    std::sort(items.begin(), items.end(), [](auto &a, auto &b) { return a.name < b.name; });
    std::map<std::string, std::shared_ptr<Item<N>>> by_name;
    for (const auto &item : items)
        by_name[item.name] = std::make_shared<Item<N>>(item);
    return by_name.size();
}

template <int... N> std::size_t catalogues(int count, std::integer_sequence<int, N...>)
{
    return (catalogue<N>(count) + ...);
}

extern "C" std::size_t unit(int count)
{
    return catalogues(count, std::make_integer_sequence<int, COPIES>());
}

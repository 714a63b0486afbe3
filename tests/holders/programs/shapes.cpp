// Structures whose holders are known. Each holds blocks of a type and a size of its own.
#include <cstdint>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <unordered_map>
#include <vector>

#include "probe.h"
#include "vgprof.h"

struct Page {
    char bytes[1000];
};

struct Entry {
    long hits;
    std::unique_ptr<Page> page;
};

struct Texture {
    char pixels[3000];
};

struct Cache {
    long version;
    std::map<int, Entry> entries;
    std::list<long> order;
    std::unordered_map<int, long> counts;
    std::vector<std::shared_ptr<Texture>> front, back;
    std::shared_ptr<Texture> current;
};

struct Link {
    Link *next;
    Link *previous;
    char payload[84];
};

struct Font {
    char glyphs[5000];
};

struct Slot {
    long key;
    Page *page;
};

struct Table {
    Slot slots[200];
};

Cache cache;
Link *ring;
Font *title_font, *body_font;
Table *table;
char *middle;
std::uintptr_t disguised;
std::function<int()> callback;
thread_local Page *scratch;

FRAME void fill_cache()
{
    for (int i = 0; i < 100; i++) {
        cache.entries[i].page = std::make_unique<Page>();
        cache.order.push_back(i);
        cache.counts[i] = i;
    }
    cache.front.reserve(10);
    for (int i = 0; i < 10; i++)
        cache.front.push_back(std::make_shared<Texture>());
    cache.back = cache.front;
    cache.current = cache.front[3];
}

FRAME void make_ring()
{
    for (int i = 0; i < 50; i++) {
        Link *const link = new Link();
        link->next = ring ? ring : link;
        link->previous = ring ? ring->previous : link;
        ring = link->next->previous = link->previous->next = link;
    }
}

FRAME void make_the_rest()
{
    title_font = body_font = new Font();
    table = new Table();
    for (Slot &slot : table->slots)
        slot.page = new Page();
    middle = new char[7000] + 3500;
    Page *const hidden = new Page();
    KEEP(hidden);
    disguised = reinterpret_cast<std::uintptr_t>(hidden);
    scratch = new Page();
    callback = [numbers = std::vector<int>(2000)] { return numbers[1]; };
}

FRAME void give_page(Slot &slot)
{
    slot.page = new Page();
}

// It only borrows the entry, which the cache still holds alone.
FRAME void inspect(Entry *volatile entry)
{
    std::vector<double> samples(500);
    KEEP(&samples);
    VGPROF_DUMP("shapes");
    KEEP(entry);
}

int main()
{
    std::vector<Slot> mine(3);
    KEEP(&mine);
    give_page(mine[2]);
    fill_cache();
    make_ring();
    make_the_rest();
    inspect(&cache.entries[42]);
    KEEP(&mine);
    delete mine[2].page;
}

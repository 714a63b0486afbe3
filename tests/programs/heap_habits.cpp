// One function for each habit that `vgprof heap` points out.
#include <cstring>

#include "probe.h"

struct Tile {
    virtual ~Tile() = default;
    char pixels[3992];
};

struct Note {
    virtual ~Note() = default;
    char text[56];
};

extern "C" {

// A million bytes, for the middle third of the run.
FRAME void t_peak()
{
    Tile *tiles[250];
    for (Tile *&tile : tiles)
        tile = new Tile;
    KEEP(tiles);
    WORK(1000);
    for (Tile *tile : tiles)
        delete tile;
}

FRAME void t_leak()
{
    for (int i = 0; i < 3; i++)
        KEEP(new Note);
}

// 300 blocks of 24 bytes and 100 of 200, each written, read, and freed after one unit of work.
FRAME void t_scratch()
{
    for (int i = 0; i < 400; i++) {
        int size = i % 4 ? 24 : 200;
        __asm__("" : "+r"(size));
        volatile char *block = static_cast<char *>(malloc(size));
        for (int at = 0; at < size; at++)
            block[at] = 1;
        KEEP(block[0]);
        WORK(1);
        free(const_cast<char *>(block));
    }
}

// 10 bytes, then 20, and so on up to 1,000.
FRAME void t_grow()
{
    void *buffer = nullptr;
    KEEP(&buffer);
    for (int size = 10; size <= 1000; size += 10)
        buffer = realloc(buffer, size);
    KEEP(buffer);
    free(buffer);
}

FRAME void t_idle()
{
    LEAK(50000);
}
}

int main()
{
    t_scratch();
    t_grow();
    WORK(600);
    t_peak();
    t_leak();
    t_idle();
    WORK(1000);
}

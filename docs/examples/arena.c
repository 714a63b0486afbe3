/* A word list with a wrapper around malloc, an arena for its nodes, and a cache it never needs. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vgprof.h>

enum { ARENA_SIZE = 65536, CACHE_SIZE = 100000, WORD_COUNT = 1000 };

typedef struct {
    char *memory;
    size_t used;
} Arena;

typedef struct Word {
    struct Word *next;
    char text[16];
} Word;

static void *xmalloc(size_t size)
{
    void *const block = malloc(size);
    if (!block)
        abort();
    return block;
}

static void *arena_take(Arena *arena, size_t size, const char *type)
{
    void *const block = arena->memory + arena->used;
    arena->used += size;
    VGPROF_POOL_ALLOC(arena, block, size, type);
    return block;
}

static Word *add_word(Arena *arena, Word *next, int number)
{
    Word *const word = arena_take(arena, sizeof *word, "Word");
    word->next = next;
    snprintf(word->text, sizeof word->text, "word no. %d", number);
    return word;
}

char *cache;

int main(void)
{
    cache = xmalloc(CACHE_SIZE);
    Arena arena = {xmalloc(ARENA_SIZE), 0};
    Word *words = NULL;
    for (int number = 0; number < WORD_COUNT; number++)
        words = add_word(&arena, words, number);
    size_t letters = 0;
    for (const Word *word = words; word; word = word->next)
        letters += strlen(word->text);
    VGPROF_POOL_FREE_ALL(&arena);
    free(arena.memory);
    return letters == 0;
}

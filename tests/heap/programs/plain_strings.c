/* String functions that touch each byte once, to preload in place of libc's vectorised ones. */
#include <stddef.h>

typedef unsigned char Byte;

void *memmove(void *to, const void *from, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        const size_t at = to < from ? i : size - 1 - i;
        ((Byte *)to)[at] = ((const Byte *)from)[at];
    }
    return to;
}

void *memcpy(void *to, const void *from, size_t size) __attribute__((alias("memmove")));

void *memset(void *to, int value, size_t size)
{
    for (size_t i = 0; i < size; i++)
        ((Byte *)to)[i] = value;
    return to;
}

static int compare(const Byte *left, const Byte *right, size_t size, int stops_at_nul)
{
    for (size_t i = 0; i < size; i++)
        if (left[i] != right[i] || (stops_at_nul && !left[i]))
            return left[i] - right[i];
    return 0;
}

int memcmp(const void *left, const void *right, size_t size)
{
    return compare(left, right, size, 0);
}

int strncmp(const char *left, const char *right, size_t size)
{
    return compare((const Byte *)left, (const Byte *)right, size, 1);
}

int strcmp(const char *left, const char *right)
{
    return strncmp(left, right, (size_t)-1);
}

size_t strlen(const char *text)
{
    size_t length = 0;
    while (text[length])
        length++;
    return length;
}

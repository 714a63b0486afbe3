#include "config.h"

#include "symbols/long_name.h"

#include <inttypes.h>
#include <stdbool.h>

#include "names/brackets.h"

/* A list of up to this many bytes stays. */
enum { SHORT_LIST = 200, MARK_LENGTH = 3 + 16 };

/* FNV-1a. A mark is stored in profiles, so it must not change between runs or releases. */
uint64_t long_name_hash(const char *text, size_t length)
{
    uint64_t hash = UINT64_C(0xcbf29ce484222325);
    for (size_t i = 0; i < length; i++)
        hash = (hash ^ (unsigned char)text[i]) * UINT64_C(0x100000001b3);
    return hash;
}

void long_name_append_mark(GString *text, uint64_t hash)
{
    g_string_append_printf(text, "...%016" PRIx64, hash);
}

static void append_list(GString *text, const char *list, size_t length)
{
    if (length > SHORT_LIST)
        long_name_append_mark(text, long_name_hash(list, length));
    else
        g_string_append_len(text, list, (gssize)length);
}

static void append_without_long_lists(GString *text, const char *name)
{
    while (*name) {
        const char *const open = brackets_find_outside(name, "<(");
        const char *const list = *open ? open + 1 : open;
        const char *const closing = brackets_find_closing(open);
        g_string_append_len(text, name, list - name);
        append_list(text, list, closing - list);
        name = closing;
    }
}

void long_name_append(GString *text, const char *name)
{
    if (strnlen(name, LONG_NAME_LIMIT + 1) <= LONG_NAME_LIMIT) {
        g_string_append(text, name);
        return;
    }
    const size_t start = text->len;
    append_without_long_lists(text, name);
    if (text->len - start <= LONG_NAME_LIMIT)
        return;
    const char *const cut = text->str + start + LONG_NAME_LIMIT - MARK_LENGTH;
    const char *const whole = g_utf8_find_prev_char(text->str + start, cut + 1);
    g_string_truncate(text, (whole ? whole : cut) - text->str);
    long_name_append_mark(text, long_name_hash(name, strlen(name)));
}

char *long_name_shorten(char *name)
{
    if (!name || strlen(name) <= LONG_NAME_LIMIT)
        return name;
    GString *const text = g_string_new(NULL);
    long_name_append(text, name);
    g_free(name);
    char *const shortened = g_strdup(text->str); /* without the room that the long one took */
    g_string_free(text, true);
    return shortened;
}

#include "config.h"

#include "cli/stack_names.h"

#include <string.h>

enum { SHOWN_CALLERS = 3 };

/* A stack, and which of its frames are shown. Both are counted from the last frame outwards. */
typedef struct {
    const GArray *frames;
    bool *is_shown;
    char *name;
} Brief;

static const StackNameFrame *get_frame(const Brief *brief, guint distance)
{
    return &g_array_index(brief->frames, StackNameFrame, brief->frames->len - 1 - distance);
}

char *stack_names_join(const GArray *stack)
{
    GString *text = g_string_new(NULL);
    for (guint index = 0; index < stack->len; index++)
        g_string_append(g_string_append(text, index ? ";" : ""),
                        g_array_index(stack, StackNameFrame, index).name);
    return g_string_free(text, FALSE);
}

static void spell(Brief *brief)
{
    GString *text = g_string_new(NULL);
    for (guint distance = brief->frames->len; distance-- > 0;) {
        if (brief->is_shown[distance])
            g_string_append(text, get_frame(brief, distance)->name);
        else if (brief->is_shown[distance - 1])
            g_string_append(text, "…");
        else
            continue;
        g_string_append(text, distance ? " > " : "");
    }
    g_free(brief->name);
    brief->name = g_string_free(text, FALSE);
}

/* Returns how many it showed. */
static guint show_callers(const Brief *brief, bool only_users)
{
    guint count = 0;
    for (guint distance = 1; distance < brief->frames->len && count < SHOWN_CALLERS; distance++) {
        if (!only_users || get_frame(brief, distance)->is_user_code) {
            brief->is_shown[distance] = true;
            count++;
        }
    }
    return count;
}

/* How many of their last frames two stacks have in common. */
static guint count_shared(const Brief *one, const Brief *other)
{
    guint distance = 0;
    while (distance < MIN(one->frames->len, other->frames->len) &&
           strcmp(get_frame(one, distance)->name, get_frame(other, distance)->name) == 0)
        distance++;
    return distance;
}

static int compare_briefs(const void *left, const void *right)
{
    const Brief *one = *(Brief *const *)left;
    const Brief *other = *(Brief *const *)right;
    const int by_name = strcmp(one->name, other->name);
    if (by_name)
        return by_name;
    const guint shared = count_shared(one, other);
    if (shared == one->frames->len || shared == other->frames->len)
        return (one->frames->len > shared) - (other->frames->len > shared);
    return strcmp(get_frame(one, shared)->name, get_frame(other, shared)->name);
}

/* Shows the innermost hidden frame from `distance` outwards, or else the outermost one within it.
 * Returns whether there was any. */
static bool show_more(const Brief *brief, guint distance)
{
    for (guint outer = distance; outer < brief->frames->len; outer++)
        if (!brief->is_shown[outer])
            return brief->is_shown[outer] = true;
    while (distance-- > 0)
        if (!brief->is_shown[distance])
            return brief->is_shown[distance] = true;
    return false;
}

/* Lets neighbours that have one name show where they part. Returns whether any name changed. */
static bool separate(GPtrArray *briefs)
{
    g_ptr_array_sort(briefs, compare_briefs);
    bool has_changed = false;
    for (guint index = 1; index < briefs->len; index++) {
        const Brief *one = briefs->pdata[index - 1];
        const Brief *other = briefs->pdata[index];
        if (strcmp(one->name, other->name) != 0)
            continue;
        const guint shared = count_shared(one, other);
        has_changed |= show_more(one, shared);
        has_changed |= show_more(other, shared);
    }
    for (guint index = 0; has_changed && index < briefs->len; index++)
        spell(briefs->pdata[index]);
    return has_changed;
}

char **stack_names_abridge(const GPtrArray *stacks)
{
    g_autofree Brief *briefs = g_new0(Brief, stacks->len);
    g_autoptr(GPtrArray) sorted = g_ptr_array_new();
    for (guint index = 0; index < stacks->len; index++) {
        Brief *brief = &briefs[index];
        brief->frames = stacks->pdata[index];
        brief->is_shown = g_new0(bool, brief->frames->len);
        brief->is_shown[0] = true;
        if (!show_callers(brief, true))
            show_callers(brief, false);
        spell(brief);
        g_ptr_array_add(sorted, brief);
    }
    while (separate(sorted))
        continue;

    char **names = g_new0(char *, stacks->len + 1);
    for (guint index = 0; index < stacks->len; index++) {
        names[index] = briefs[index].name;
        g_free(briefs[index].is_shown);
    }
    return names;
}

#include "config.h"

#include "types/members.h"

#include "types/closures.h"
#include "types/field.h"
#include "types/layout.h"

/* Damaged types may contain themselves. */
enum { DEPTH_LIMIT = 32, SPAN_LIMIT = 1 << 16, NAME_LIMIT = 200, D_OBJECT_SIZE = 16 };

typedef struct {
    Directory *directory;
    GArray *spans;
    guint steps;
    bool is_incomplete;
} Listing;

static void clear_span(void *span)
{
    g_free(((MemberSpan *)span)->name);
}

static void add_span(GArray *spans, const char *name, uint64_t offset, uint64_t size, SpanKind kind)
{
    g_array_append_vals(spans, &(MemberSpan){g_strdup(name), offset, size, kind}, 1);
}

/* DWARF 4 counts a bit-field's bits from the most significant of its storage unit. */
static uint64_t find_first_bit(Die *member)
{
    if (!die_has(member, DW_AT_bit_offset))
        return die_number(member, DW_AT_data_bit_offset);
    const uint64_t unit = die_has(member, DW_AT_byte_size) ? die_number(member, DW_AT_byte_size)
                                                           : layout_size(die_type(member));
    uint64_t start = 0;
    layout_read_location(member, &start);
    return 8 * (start + unit) - die_number(member, DW_AT_bit_offset) -
           die_number(member, DW_AT_bit_size);
}

static char *name_member(Die *member, const char *outer)
{
    const char *const name = member->tag == DW_TAG_member ? die_name(member) : NULL;
    if (!name)
        return g_strdup(outer);
    if (closure_is_class(member->parent) && closure_name_capture(member))
        return g_strconcat(outer, *outer ? "." : "", closure_name_capture(member), NULL);
    const bool is_vtable = g_str_has_prefix(name, "_vptr") || g_str_equal(name, "__vptr");
    return g_strconcat(outer, *outer ? "." : "", is_vtable ? "(vtable)" : name, NULL);
}

static bool is_pair(Die *class)
{
    return die_name(class) && g_str_has_prefix(die_name(class), "pair<");
}

static void add_members(Listing *listing, Die *class, const char *name, uint64_t offset, int depth);

/* What holds a container's values is the library's, but is opened for their sake. */
static void add_member(Listing *listing, Die *member, const char *name, uint64_t offset, int depth)
{
    Die *type = directory_define(listing->directory, die_type(member));
    if (field_find_buffered_type(type))
        type = directory_define(listing->directory, field_find_buffered_type(type));
    const bool is_named = member->tag == DW_TAG_member && die_name(member);
    if (layout_is_class(type) && die_has(type, DW_AT_declaration))
        listing->is_incomplete = true;
    else if (layout_is_class(type) && (!is_named || is_pair(type) || field_is_users(type)))
        add_members(listing, type, name, offset, depth + 1);
    else if (layout_size(type))
        add_span(listing->spans, name, offset, layout_size(type), SPAN_MEMBER);
    else
        listing->is_incomplete |= die_tag(type) != DW_TAG_array_type;
}

static void add_members(Listing *listing, Die *class, const char *name, uint64_t offset, int depth)
{
    DIE_FOR_EACH_CHILD (child, class) {
        if ((child->tag != DW_TAG_member && child->tag != DW_TAG_inheritance) ||
            die_has(child, DW_AT_declaration) || die_has(child, DW_AT_external))
            continue;
        g_autofree char *inner = name_member(child, name);
        const uint64_t bits = die_number(child, DW_AT_bit_size);
        uint64_t start = 0;
        if (depth == DEPTH_LIMIT || ++listing->steps > SPAN_LIMIT ||
            (!bits && !layout_find_offset(child, &start))) {
            listing->is_incomplete = true;
        } else if (bits) {
            const uint64_t first = find_first_bit(child);
            add_span(listing->spans, inner, offset + first / 8, (first % 8 + bits + 7) / 8,
                     SPAN_MEMBER);
        } else if (!depth && start &&
                   die_tag(layout_definition(die_type(child))) == DW_TAG_array_type &&
                   start == layout_flexible_offset(class)) {
            add_span(listing->spans, inner, start, 0, SPAN_MEMBER);
        } else {
            add_member(listing, child, inner, offset + start, depth);
        }
    }
}

/* Not every compiler describes what each instance of a D class begins with. */
static void add_d_object(const Listing *listing)
{
    for (guint i = 0; i < listing->spans->len; i++)
        if (g_array_index(listing->spans, MemberSpan, i).offset < D_OBJECT_SIZE)
            return;
    add_span(listing->spans, "(vtable)", 0, D_OBJECT_SIZE / 2, SPAN_MEMBER);
    add_span(listing->spans, "__monitor", D_OBJECT_SIZE / 2, D_OBJECT_SIZE / 2, SPAN_MEMBER);
}

static int compare_spans(const void *left, const void *right)
{
    const uint64_t one = ((const MemberSpan *)left)->offset;
    const uint64_t other = ((const MemberSpan *)right)->offset;
    return (one > other) - (one < other);
}

static void join(MemberSpan *span, const MemberSpan *other)
{
    span->size =
        span->size && other->size ? MAX(span->size, other->offset + other->size - span->offset) : 0;
    if (g_str_has_suffix(span->name, "..."))
        return;
    g_autofree char *name = span->name;
    span->name = g_strjoin(" | ", name, strlen(name) < NAME_LIMIT ? other->name : "...", NULL);
}

static GArray *new_spans(void)
{
    GArray *const spans = g_array_new(false, false, sizeof(MemberSpan));
    g_array_set_clear_func(spans, clear_span);
    return spans;
}

/* Joins the spans that overlap, and fills the gaps. */
static GArray *tile(const Listing *listing, uint64_t size)
{
    const SpanKind gap = listing->is_incomplete ? SPAN_UNKNOWN : SPAN_PADDING;
    GArray *const tiles = new_spans();
    uint64_t end = 0;
    for (guint i = 0; i < listing->spans->len; i++) {
        const MemberSpan *const span = &g_array_index(listing->spans, MemberSpan, i);
        if (span->offset > size || span->size > size - span->offset)
            continue;
        if (span->offset > end)
            add_span(tiles, "", end, span->offset - end, gap);
        if (span->offset < end)
            join(&g_array_index(tiles, MemberSpan, tiles->len - 1), span);
        else
            add_span(tiles, span->name, span->offset, span->size, SPAN_MEMBER);
        end = span->size ? MAX(end, span->offset + span->size) : UINT64_MAX;
    }
    if (tiles->len && end < size)
        add_span(tiles, "", end, size - end, gap);
    return tiles;
}

GArray *members_list(Directory *directory, Die *type)
{
    g_autoptr(GArray) spans = new_spans();
    Listing listing = {directory, spans, 0, false};
    Die *const class = directory_define(directory, type);
    if (layout_is_class(class))
        add_members(&listing, class, "", 0, 0);
    if (spans->len && die_language(class) == LANGUAGE_D && !closure_is_class(class))
        add_d_object(&listing);
    g_array_sort(spans, compare_spans);
    return tile(&listing, layout_size(class));
}

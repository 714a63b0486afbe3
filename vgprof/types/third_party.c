#include "config.h"

#include "types/third_party.h"

/* "name<the first `count` arguments> role" */
static char *compose(const char *name, char **arguments, unsigned count, const char *role)
{
    GString *const text = g_string_new(name);
    for (unsigned i = 0; i < count; i++)
        g_string_append(g_string_append(text, i ? ", " : "<"), arguments[i]);
    g_string_append_printf(text, "%s%s%s", count ? ">" : "", *role ? " " : "", role);
    return g_string_free(text, false);
}

/* ---- abseil and Boost ---- */

typedef enum { BUILT_FLAT, BUILT_OF_CHUNKS, BUILT_OF_NODES, BUILT_AS_TABLE } Build;

typedef struct {
    const char *stem;
    unsigned value_arguments;
    Build build;
    const char *name;       /* NULL if it is the stem */
    const char *multi_name; /* if the last argument is true */
} Container;

#define ABSEIL "absl::container_internal::"

/* abseil's public classes have no methods of their own. These take a class that describes them. */
static const char *const DESCRIBED[] = {ABSEIL "raw_hash_set", ABSEIL "btree", NULL};

static const Container CONTAINERS[] = {
    {ABSEIL "FlatHashMapPolicy", 2, BUILT_FLAT, .name = "absl::flat_hash_map"},
    {ABSEIL "FlatHashSetPolicy", 1, BUILT_FLAT, .name = "absl::flat_hash_set"},
    {ABSEIL "NodeHashMapPolicy", 2, BUILT_AS_TABLE, .name = "absl::node_hash_map"},
    {ABSEIL "NodeHashSetPolicy", 1, BUILT_AS_TABLE, .name = "absl::node_hash_set"},
    {ABSEIL "map_params", 2, BUILT_OF_NODES, "absl::btree_map", "absl::btree_multimap"},
    {ABSEIL "set_params", 1, BUILT_OF_NODES, "absl::btree_set", "absl::btree_multiset"},
    {"absl::inlined_vector_internal::Storage", 2, BUILT_FLAT, .name = "absl::InlinedVector"},
    {"absl::FixedArray", 1, .build = BUILT_FLAT},
    {"boost::circular_buffer", 1, .build = BUILT_FLAT},
    {"boost::container::basic_string", 1, .build = BUILT_FLAT},
    {"boost::container::vector", 1, .build = BUILT_FLAT},
    {"boost::container::flat_map", 2, .build = BUILT_FLAT},
    {"boost::container::flat_multimap", 2, .build = BUILT_FLAT},
    {"boost::container::flat_set", 1, .build = BUILT_FLAT},
    {"boost::container::flat_multiset", 1, .build = BUILT_FLAT},
    {"boost::container::deque", 1, .build = BUILT_OF_CHUNKS},
    {"boost::container::list", 1, .build = BUILT_OF_NODES},
    {"boost::container::slist", 1, .build = BUILT_OF_NODES},
    {"boost::container::map", 2, .build = BUILT_OF_NODES},
    {"boost::container::multimap", 2, .build = BUILT_OF_NODES},
    {"boost::container::set", 1, .build = BUILT_OF_NODES},
    {"boost::container::multiset", 1, .build = BUILT_OF_NODES},
    {"boost::multi_index::multi_index_container", 1, BUILT_AS_TABLE,
     .name = "boost::multi_index_container"},
    {"boost::unordered::unordered_map", 2, BUILT_AS_TABLE, .name = "boost::unordered_map"},
    {"boost::unordered::unordered_multimap", 2, BUILT_AS_TABLE,
     .name = "boost::unordered_multimap"},
    {"boost::unordered::unordered_set", 1, BUILT_AS_TABLE, .name = "boost::unordered_set"},
    {"boost::unordered::unordered_multiset", 1, BUILT_AS_TABLE,
     .name = "boost::unordered_multiset"},
};

bool third_party_has(const Member *member)
{
    return g_str_equal(member->scope, "absl") || g_str_has_prefix(member->scope, "absl::") ||
           g_str_equal(member->scope, "boost") || g_str_has_prefix(member->scope, "boost::");
}

/* Whether `element` is one in which a container takes its memory whatever it holds. */
static bool is_anonymous(const char *element)
{
    g_auto(Template) name = template_parse(element);
    return strstr(name.stem, "Aligned") || strstr(name.stem, "bucket") ||
           strstr(name.stem, "hashed_index_base_node");
}

static bool holds_values(const char *element, const Template *owner, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        if (!g_ascii_isdigit(*owner->arguments[i]) && !strstr(element, owner->arguments[i]))
            return false;
    return true;
}

static const char *role_of(const Container *container, const Template *owner, const char *element)
{
    switch (container->build) {
    case BUILT_OF_CHUNKS:
        return g_str_equal(element, owner->arguments[0]) ? "storage" : "index";
    case BUILT_OF_NODES:
        return "node";
    case BUILT_AS_TABLE:
        return is_anonymous(element) ? "buckets" : "node";
    default:
        return "storage";
    }
}

static char *name_in(const char *scope, const char *element)
{
    g_auto(Template) owner = template_parse(scope);
    if (owner.count && g_strv_contains(DESCRIBED, owner.stem))
        return name_in(owner.arguments[0], element);
    for (const Container *each = CONTAINERS; each < CONTAINERS + G_N_ELEMENTS(CONTAINERS); each++) {
        if (owner.count < each->value_arguments || !g_str_equal(owner.stem, each->stem) ||
            !(is_anonymous(element) || holds_values(element, &owner, each->value_arguments)))
            continue;
        const char *name = each->name ? each->name : each->stem;
        if (each->multi_name && g_str_equal(owner.arguments[owner.count - 1], "true"))
            name = each->multi_name;
        if (owner.count > 1 &&
            g_str_has_prefix(owner.arguments[1], "boost::container::small_vector_allocator<"))
            name = "boost::container::small_vector";
        return compose(name, owner.arguments, each->value_arguments,
                       role_of(each, &owner, element));
    }
    return NULL;
}

char *third_party_name_allocated(Frames *frames, const char *element)
{
    char *name = frames->is_folded ? NULL : name_in(frames->member.scope, element);
    /* A flat map is built on a vector. An element cannot mention the values of a container that its
     * own container is nested in, so the outermost that fits is the owner. */
    while (name && !is_anonymous(element) && frames_next(frames) &&
           third_party_has(&frames->member)) {
        char *const outer = name_in(frames->member.scope, element);
        if (outer) {
            g_free(name);
            name = outer;
        }
    }
    return name;
}

/* ---- Qt 5 and 6 ---- */

/* The innermost function, which has no types, and the class that may have called it. */
static const struct {
    const char *scope;
    const char *stem; /* NULL for any */
    const char *owner;
    unsigned value_arguments;
    const char *name;
    const char *role;
} QT_BLOCKS[] = {
    {"QArrayData", NULL, "QString", 0, "QString", ""},
    {"QArrayData", NULL, "QByteArray", 0, "QByteArray", ""},
    {"QArrayData", NULL, "QVector", 1, "QVector", "storage"},
    {"QArrayData", NULL, "QList", 1, "QList", "storage"},
    {"QListData", NULL, "QList", 1, "QList", "storage"},
    {"QMapDataBase", "createNode", "QMapData", 2, "QMap", "node"},
    {"QMapDataBase", "createData", "QMapData", 2, "QMap", "header"},
    {"QHashData", "allocateNode", "QHash", 2, "QHash", "node"},
    {"QHashData", "rehash", "QHash", 2, "QHash", "table"},
    {"QHashData", "detach_helper", "QHash", 2, "QHash", "table"},
    {"QHashPrivate::Span", "addStorage", "QHash", 2, "QHash", "storage"},
    {"QHashPrivate::Data", NULL, "QHash", 2, "QHash", "table"},
};

/* What stands between the two, by the start of its name. */
static const char *const QT_PARTS[] = {"QArrayData",    "QTypedArrayData<", "QtPrivate::Q",
                                       "QListData",     "QMapDataBase",     "QHashData",
                                       "QHashPrivate::"};

bool third_party_is_in_qt(const Member *member)
{
    for (size_t i = 0; i < G_N_ELEMENTS(QT_PARTS); i++)
        if (g_str_has_prefix(member->scope, QT_PARTS[i]))
            return true;
    return false;
}

char *third_party_name_in_qt(Frames *frames)
{
    g_auto(Template) inner = template_parse(frames->member.scope);
    g_autofree char *stem = g_strdup(frames->member.stem);
    while (third_party_is_in_qt(&frames->member))
        if (!frames_next(frames))
            return NULL;

    g_auto(Template) owner = template_parse(frames->member.scope);
    for (size_t i = 0; i < G_N_ELEMENTS(QT_BLOCKS); i++) {
        const unsigned count = QT_BLOCKS[i].value_arguments;
        if (!g_str_equal(inner.stem, QT_BLOCKS[i].scope) ||
            (QT_BLOCKS[i].stem && !g_str_equal(stem, QT_BLOCKS[i].stem)) ||
            !g_str_equal(owner.stem, QT_BLOCKS[i].owner) || owner.count != count ||
            (count && frames->is_folded))
            continue;
        const bool is_set = count == 2 && g_str_equal(owner.arguments[1], "QHashDummyValue");
        return compose(is_set ? "QSet" : QT_BLOCKS[i].name, owner.arguments, count - is_set,
                       QT_BLOCKS[i].role);
    }
    return NULL;
}

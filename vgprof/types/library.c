#include "config.h"

#include "types/library.h"

#include "symbols/code.h"
#include "symbols/demangle.h"
#include "types/layout.h"
#include "types/names.h"

/* Functions that allocate only one thing, by their classes or their own names. */
static const struct {
    const char *scope;
    const char *stem; /* NULL for any */
    const char *type;
} FUNCTIONS[] = {
    {"std::string", NULL, "std::string"},
    {"std::string::_Rep", NULL, "std::string"},
    {"std::wstring", NULL, "std::wstring"},
    {"std::filebuf", "_M_allocate_internal_buffer", "std::filebuf buffer"},
    {"", "__cxa_allocate_exception", "C++ exception"},
    {"", "strdup", "char[]"},
    {"", "strndup", "char[]"},
    {"", "wcsdup", "wchar_t[]"},
    {"", "_IO_file_doallocate", "FILE buffer"},
    {"", "__fopen_internal", "FILE"},
    {"", "fopen", "FILE"},
    {"", "fopen64", "FILE"},
};

/* The nodes are those of libstdc++ and of libc++. */
typedef struct {
    const char *stem;
    unsigned value_arguments;
    const char *nodes[3];
} Container;

#define TREE                                                                                       \
    {                                                                                              \
        "std::_Rb_tree_node", "std::__tree_node"                                                   \
    }
#define HASH                                                                                       \
    {                                                                                              \
        "std::__detail::_Hash_node", "std::__hash_node"                                            \
    }
static const Container CONTAINERS[] = {
    {"std::vector", 1, {NULL}},
    {"std::deque", 1, {NULL}},
    {"std::basic_string", 1, {NULL}},
    {"std::list", 1, {"std::_List_node", "std::__list_node"}},
    {"std::forward_list", 1, {"std::_Fwd_list_node", "std::__forward_list_node"}},
    {"std::set", 1, TREE},
    {"std::multiset", 1, TREE},
    {"std::map", 2, TREE},
    {"std::multimap", 2, TREE},
    {"std::unordered_set", 1, HASH},
    {"std::unordered_multiset", 1, HASH},
    {"std::unordered_map", 2, HASH},
    {"std::unordered_multimap", 2, HASH},
};

/* What stands between a container and its allocator, by the start of its name. */
static const char *const CONTAINER_PARTS[] = {"std::allocator",
                                              "__gnu_cxx::__alloc_traits",
                                              "std::_Vector_base<",
                                              "std::_Bvector_base<",
                                              "std::_Deque_base<",
                                              "std::_List_base<",
                                              "std::_Fwd_list_base<",
                                              "std::_Rb_tree<",
                                              "std::_Hashtable<",
                                              "std::__detail::_Hashtable_alloc<",
                                              "std::__detail::_Map_base<",
                                              "std::__detail::_Insert",
                                              "std::__detail::_AllocNode<",
                                              "std::__detail::_NodeBuilder<",
                                              "std::__detail::_ReuseOrAllocNode<"};

static const char *const SHARED_OBJECTS[] = {"std::_Sp_counted_ptr_inplace",
                                             "std::__shared_ptr_emplace", NULL};
static const char *const SHARED_COUNTS[] = {"std::_Sp_counted_ptr", "std::_Sp_counted_deleter",
                                            "std::__shared_ptr_pointer", NULL};

char *library_rename(const char *type)
{
    g_auto(Template) name = template_parse(type);
    const char *const first = name.arguments[0];
    if (first && g_strv_contains(SHARED_OBJECTS, name.stem))
        return g_strdup_printf("std::shared_ptr<%s> storage", first);
    if (first && g_strv_contains(SHARED_COUNTS, name.stem) && g_str_has_suffix(first, "*"))
        return g_strdup_printf("std::shared_ptr<%.*s> control block", (int)strlen(first) - 1,
                               first);
    if (name.count == 3 && g_str_equal(name.stem, "std::__function::__func"))
        return g_strdup_printf("std::function<%s> storage", name.arguments[2]);
    return g_strdup(type);
}

/* ---- The frames, inlined ones included ---- */

typedef struct {
    Trail *trail;
    unsigned depth;
    bool is_within; /* the real frame at `depth` */
    const SymbolsInline *inlined;
    Member member;
} Cursor;

static void cursor_clear(Cursor *cursor)
{
    member_clear(&cursor->member);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Cursor, cursor_clear)

static bool cursor_next(Cursor *cursor)
{
    const TypesFrame *const frame = trail_frame(cursor->trail, cursor->depth);
    if (!frame)
        return false;
    if (!cursor->is_within && frame->object && frame->site.address)
        cursor->inlined = symbols_object_locate(frame->object, frame->site.address).inlined;
    cursor->is_within = cursor->inlined;

    member_clear(&cursor->member);
    if (cursor->inlined) {
        cursor->member = member_parse(cursor->inlined->function.name);
        cursor->inlined = cursor->inlined->outer;
    } else {
        g_autofree char *name = symbols_demangle(frame->symbol);
        cursor->member = member_parse(name);
        cursor->depth++;
    }
    return true;
}

/* The description of a function with this name among the real frame at `depth` and its inlined
 * ones, the innermost first. */
static Die *find_description(Trail *trail, unsigned depth, const char *stem)
{
    const TypesFrame *const frame = trail_frame(trail, depth);
    if (!frame->object || !frame->site.address)
        return NULL;
    const Scope *scope = code_locate(symbols_object_code(frame->object), frame->site.address).scope;
    for (; scope; scope = scope->outer) {
        const char *const name = die_name(scope->die);
        if (name && g_str_has_prefix(name, stem))
            return scope->die;
    }
    return NULL;
}

static Die *describe_current(const Cursor *cursor)
{
    return find_description(cursor->trail, cursor->depth - !cursor->is_within, cursor->member.stem);
}

/* ---- What they allocate ---- */

static bool settle(Clues *clues, Evidence evidence, const char *name, uint64_t size, bool is_final)
{
    const Clue clue = {.evidence = evidence, .name = g_intern_string(name), .size = size};
    g_array_append_val(clues->list, clue);
    clues->is_settled = true;
    clues->is_final = is_final;
    return true;
}

static const char *type_by_function(const Member *member)
{
    /* glibc has several names for each function. */
    const char *stem = member->stem;
    if (g_str_has_prefix(stem, "__GI_"))
        stem += strlen("__GI_");
    for (size_t i = 0; i < G_N_ELEMENTS(FUNCTIONS); i++) {
        const char *const wanted = FUNCTIONS[i].stem;
        if (g_str_equal(member->scope, FUNCTIONS[i].scope) &&
            (!wanted || g_str_equal(stem, wanted) ||
             (g_str_has_prefix(stem, "__") && g_str_equal(stem + 2, wanted))))
            return FUNCTIONS[i].type;
    }
    return NULL;
}

/* What the container uses `element` for, or NULL if it must be another container's. */
static const char *role_in(const Container *container, const Template *owner, const char *element)
{
    const char *const first = owner->arguments[0];
    if (owner->count < container->value_arguments)
        return NULL;
    if (!container->nodes[0]) {
        const bool is_bits = g_str_equal(first, "bool") && g_str_equal(element, "unsigned long");
        const bool is_pointer =
            g_str_has_prefix(element, first) && g_str_equal(element + strlen(first), "*");
        if (is_bits || g_str_equal(element, first))
            return "storage";
        return is_pointer && g_str_equal(owner->stem, "std::deque") ? "index" : NULL;
    }
    if (g_str_has_suffix(element, "*") && strstr(element, "ash_node_base"))
        return g_str_has_prefix(owner->stem, "std::unordered_") ? "buckets" : NULL;

    g_auto(Template) node = template_parse(element);
    if (!node.count || !g_strv_contains(container->nodes, node.stem))
        return NULL;
    if (container->value_arguments == 1)
        return g_str_equal(node.arguments[0], first) ? "node" : NULL;
    g_auto(Template) pair = template_parse(node.arguments[0]);
    const bool is_own = pair.count == 2 && strstr(pair.arguments[0], first) &&
                        g_str_equal(pair.arguments[1], owner->arguments[1]);
    return is_own ? "node" : NULL;
}

static bool is_library(const Member *member)
{
    return g_str_equal(member->scope, "std") || g_str_has_prefix(member->scope, "std::") ||
           g_str_has_prefix(member->scope, "__gnu_cxx");
}

/* gcc may keep one allocate function for all types of one size, and then the element is a
 * stranger's. The container that called it is still right. */
static const char *role_by_size(const Container *container, uint64_t element_size)
{
    if (!container->nodes[0])
        return g_str_equal(container->stem, "std::deque") ? NULL : "storage";
    return element_size == sizeof(void *) ? "buckets" : "node";
}

static bool is_container_part(const Member *member)
{
    for (size_t i = 0; i < G_N_ELEMENTS(CONTAINER_PARTS); i++)
        if (g_str_has_prefix(member->scope, CONTAINER_PARTS[i]))
            return true;
    return g_str_equal(member->stem, "allocate");
}

static const Container *find_container(const char *stem)
{
    for (size_t i = 0; i < G_N_ELEMENTS(CONTAINERS); i++)
        if (g_str_equal(stem, CONTAINERS[i].stem))
            return &CONTAINERS[i];
    return NULL;
}

/* Whether a container on the stack asked for the block. If so, `*name` becomes the block's name in
 * its terms, unless that is in doubt. */
static bool name_by_container(Cursor *cursor, const char *element, uint64_t size, char **name)
{
    bool is_direct = true;
    g_autofree char *shared = NULL;
    const Member *const member = &cursor->member;
    while (cursor_next(cursor) && (is_library(member) || is_container_part(member))) {
        if ((is_direct || g_str_equal(element, "char")) && type_by_function(member)) {
            *name = g_strdup(type_by_function(member));
            return true;
        }
        if (shared && (g_str_equal(member->stem, "make_shared") ||
                       g_str_equal(member->stem, "allocate_shared"))) {
            *name = g_strconcat(shared, " storage", NULL);
            return true;
        }
        g_free(shared);
        shared =
            g_str_has_prefix(member->scope, "std::shared_ptr<") ? g_strdup(member->scope) : NULL;

        g_auto(Template) owner = template_parse(member->scope);
        const Container *const container = owner.count ? find_container(owner.stem) : NULL;
        if (container) {
            const char *role = role_in(container, &owner, element);
            if (!role && is_direct && size)
                role = role_by_size(container, size);
            *name = role ? g_strjoin(" ", member->scope, role, NULL) : NULL;
            return role || is_direct;
        }
        is_direct = is_direct && is_container_part(member);
    }
    return false;
}

static bool identify_by_allocator(Cursor *cursor, Clues *clues)
{
    g_auto(Template) allocator = template_parse(cursor->member.scope);
    if (!allocator.count)
        return false;
    Die *const type = layout_pointee(die_type(describe_current(cursor)));
    const bool is_standard = is_library(&cursor->member);
    /* Any class may have a method of this name, and a pool asks for more than it was asked for. */
    if (!is_standard && !type)
        return false;
    const char *const element = allocator.arguments[0];
    g_autofree char *name = NULL;
    if (name_by_container(cursor, element, layout_size(type), &name))
        return settle(clues, EVIDENCE_ALLOCATOR, name, layout_size(type), true);
    return is_standard && settle(clues, EVIDENCE_ALLOCATOR, element, layout_size(type), false);
}

static bool identify_by_template_argument(const Cursor *cursor, Clues *clues)
{
    Die *const function = describe_current(cursor);
    Die *const origin = die_reference(function, DW_AT_abstract_origin);
    DIE_FOR_EACH_CHILD (child, origin ? origin : function) {
        if (child->tag != DW_TAG_template_type_parameter)
            continue;
        Die *type = layout_plain(die_type(child));
        if (die_tag(type) == DW_TAG_array_type)
            type = die_type(type);
        g_autofree char *name = layout_name(type);
        return type && settle(clues, EVIDENCE_ALLOCATOR, name, layout_size(type), false);
    }
    return false;
}

bool library_identify(Trail *trail, Clues *clues)
{
    g_auto(Cursor) cursor = {.trail = trail};
    do {
        if (!cursor_next(&cursor))
            return false;
    } while (g_str_has_prefix(cursor.member.stem, "__libcpp_"));

    const char *const type = type_by_function(&cursor.member);
    if (type)
        return settle(clues, EVIDENCE_LIBRARY, type, 0, true);
    if (g_str_equal(cursor.member.stem, "allocate"))
        return identify_by_allocator(&cursor, clues);
    return g_str_equal(cursor.member.scope, "std") &&
           g_str_has_prefix(cursor.member.stem, "make_unique") &&
           identify_by_template_argument(&cursor, clues);
}

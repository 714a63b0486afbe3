#include "config.h"

#include "types/library.h"

#include "types/layout.h"
#include "types/rust.h"
#include "types/third_party.h"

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
    {"", "getdelim", "char[]"},
    {"", "__vasprintf_internal", "char[]"},
    {"", "_IO_str_overflow", "char[]"},
    {"", "_IO_mem_finish", "char[]"},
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
static const char *const BOOST_COUNTS[] = {"boost::detail::sp_counted_impl_p",
                                           "boost::detail::sp_counted_impl_pd",
                                           "boost::detail::sp_counted_impl_pda", NULL};

char *library_rename(const char *type)
{
    g_auto(Template) name = template_parse(type);
    const char *const first = name.arguments[0];
    if (first && g_strv_contains(SHARED_OBJECTS, name.stem))
        return g_strdup_printf("std::shared_ptr<%s> storage", first);
    if (first && g_strv_contains(SHARED_COUNTS, name.stem) && g_str_has_suffix(first, "*"))
        return g_strdup_printf(
            "std::shared_ptr<%.*s%s> control block", (int)strlen(first) - 1, first,
            name.count > 1 && strstr(name.arguments[1], "__sp_array_delete") ? "[]" : "");
    if (first && g_strv_contains(BOOST_COUNTS, name.stem)) {
        const bool holds_object = name.count > 1 && strstr(name.arguments[1], "_ms_deleter<");
        return g_strdup_printf("boost::shared_ptr<%.*s> %s", (int)strlen(first) - (name.count > 1),
                               first, holds_object ? "storage" : "control block");
    }
    if (name.count == 3 && g_str_equal(name.stem, "std::__function::__func"))
        return g_strdup_printf("std::function<%s> storage", name.arguments[2]);
    return g_strdup(type);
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
static bool name_by_container(Frames *frames, const char *element, uint64_t size, char **name)
{
    bool is_direct = true;
    g_autofree char *shared = NULL;
    const Member *const member = &frames->member;
    while (frames_next(frames) &&
           (is_library(member) || is_container_part(member) || third_party_has(member))) {
        if (third_party_has(member)) {
            *name = third_party_name_allocated(frames, element);
            if (*name)
                return true;
            is_direct = false;
            continue;
        }
        if (frames->is_folded && !type_by_function(member))
            continue;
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

static bool is_raw_memory(const char *element)
{
    static const char *const BYTES[] = {"char", "signed char", "unsigned char", "std::byte", NULL};
    return g_strv_contains(BYTES, element);
}

static bool identify_by_allocator(Frames *frames, Clues *clues)
{
    g_auto(Template) allocator = template_parse(frames->member.scope);
    if (!allocator.count)
        return false;
    Die *const type = layout_pointee(die_type(frames->function));
    const bool is_standard = is_library(&frames->member) ||
                             g_str_equal(allocator.stem, "boost::container::new_allocator");
    const bool is_folded = frames->is_folded;
    /* Any class may have a method of this name, and a pool asks for more than it was asked for. */
    if (!is_standard && !type)
        return false;
    const char *const element = allocator.arguments[0];
    g_autofree char *name = NULL;
    if (name_by_container(frames, element, layout_size(type), &name)) {
        const bool is_node = name && g_str_has_suffix(name, " node") && strstr(element, "ode<");
        clues->node = is_node ? g_intern_string(element) : NULL;
        return settle(clues, EVIDENCE_ALLOCATOR, name, layout_size(type), true);
    }
    if (!is_standard || is_folded)
        return false;
    if (!is_raw_memory(element))
        return settle(clues, EVIDENCE_ALLOCATOR, element, layout_size(type), false);
    clues->fallback = (Verdict){g_intern_string(element), EXTENT_ARRAY, EVIDENCE_ALLOCATOR};
    return false;
}

/* `template` is a function or a class, whose first argument is the block's type. */
static bool identify_by_template_argument(Die *template, Clues *clues)
{
    DIE_FOR_EACH_CHILD (child, die_source(template)) {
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

/* Qt 5's list keeps a large item in a block of its own, which it holds as void *. */
static bool identify_list_item(const Frames *frames, Clues *clues)
{
    Die *const class =
        die_declaration(frames->function) ? die_declaration(frames->function)->parent : NULL;
    return identify_by_template_argument(class, clues);
}

/* clang drops the inlined frames of a call that stands for several. */
static void note_container(Frames *frames, Clues *clues)
{
    do {
        g_auto(Template) owner = template_parse(frames->member.scope);
        if (owner.count && find_container(owner.stem) && !frames->is_folded) {
            clues->container = g_intern_string(frames->member.scope);
            return;
        }
    } while (is_container_part(&frames->member) && frames_next(frames));
}

bool library_identify(Trail *trail, Clues *clues)
{
    g_auto(Frames) frames = {.trail = trail};
    do {
        if (!frames_next(&frames))
            return false;
    } while (g_str_has_prefix(frames.member.stem, "__libcpp_") ||
             g_str_has_suffix(frames.member.stem, "allocAligned"));

    const char *const type = type_by_function(&frames.member);
    if (type)
        return settle(clues, EVIDENCE_LIBRARY, type, 0, true);
    if (rust_has(&frames) || third_party_is_in_qt(&frames.member)) {
        g_autofree char *name =
            rust_has(&frames) ? rust_name_block(&frames) : third_party_name_in_qt(&frames);
        return name && settle(clues, EVIDENCE_ALLOCATOR, name, 0, true);
    }
    if (g_str_equal(frames.member.stem, "allocate"))
        return identify_by_allocator(&frames, clues);
    if (g_str_equal(frames.member.scope, "std") &&
        g_str_has_prefix(frames.member.stem, "make_unique"))
        return !frames.is_folded && identify_by_template_argument(frames.function, clues);
    if (g_str_has_prefix(frames.member.scope, "QList<") &&
        g_str_has_prefix(frames.member.stem, "node_"))
        return !frames.is_folded && identify_list_item(&frames, clues);
    note_container(&frames, clues);
    return false;
}

char *library_name_in(const char *container, const char *element)
{
    g_auto(Template) owner = template_parse(container);
    const char *const role = role_in(find_container(owner.stem), &owner, element);
    return role ? g_strjoin(" ", container, role, NULL) : NULL;
}

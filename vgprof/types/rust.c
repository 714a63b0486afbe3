#include "config.h"

#include "types/rust.h"

#include "symbols/ownership.h"

/* A class of the library, known by the path with which the names of its methods begin. */
typedef struct {
    const char *path;
    const char *name;
    unsigned value_arguments;
    const char *role;
} Owner;

static const Owner OWNERS[] = {
    {"alloc::boxed::Box<", "Box", 1, ""},
    {"alloc::rc::Rc<", "Rc", 1, ""},
    {"alloc::sync::Arc<", "Arc", 1, ""},
    {"alloc::vec::Vec<", "Vec", 1, " storage"},
    {"alloc::vec::from_elem", "Vec", 1, " storage"},
    {"alloc::collections::vec_deque::VecDeque<", "VecDeque", 1, " storage"},
    {"hashbrown::map::HashMap<", "HashMap", 2, " storage"},
};

/* The functions whose bytes are a String, by the starts of their names. */
static const char *const STRING_MAKERS[] = {
    "alloc::string::",
    "<alloc::string::",
    "alloc::str::",
    "<str as alloc::",
    "alloc::fmt::format",
    "<T as alloc::string::",
    "<str>::",
    "std::io::read_to_string",
    "std::fs::read_to_string",
    NULL,
};

static const struct {
    const char *written;
    const char *tidy;
} SPELLINGS[] = {
    {", alloc::alloc::Global", ""},
    {", std::hash::random::RandomState", ""},
    {", std::collections::hash::map::RandomState", ""},
    {"alloc::boxed::", ""},
    {"alloc::rc::Rc<", "Rc<"},
    {"alloc::sync::Arc<", "Arc<"},
    {"alloc::string::", ""},
    {"alloc::vec::Vec<", "Vec<"},
    {"alloc::collections::vec_deque::VecDeque<", "VecDeque<"},
    {"std::collections::hash::map::HashMap<", "HashMap<"},
    {"std::collections::hash::set::HashSet<", "HashSet<"},
    {"core::option::Option<", "Option<"},
    {"core::cell::", ""},
};

/* The types that the library boxes for its own classes. */
static const struct {
    const char *stem;
    const char *name;
    const char *role;
} BOXED[] = {
    {"alloc::rc::RcBox", "Rc", ""},
    {"alloc::rc::RcInner", "Rc", ""},
    {"alloc::sync::ArcInner", "Arc", ""},
    {"alloc::collections::btree::node::LeafNode", "BTreeMap", " node"},
    {"alloc::collections::btree::node::InternalNode", "BTreeMap", " node"},
    {"alloc::collections::linked_list::Node", "LinkedList", " node"},
};

static bool has_any_prefix(const char *name, const char *const *prefixes)
{
    for (; *prefixes; prefixes++)
        if (g_str_has_prefix(name, *prefixes))
            return true;
    return false;
}

bool rust_has(const Frames *frames)
{
    static const char *const STARTS[] = {
        "__rust_",      "__rdl_",        "__rustc::",   "alloc::",      "<alloc::", "std::sys::",
        "std::alloc::", "<std::alloc::", "hashbrown::", "<hashbrown::", NULL};
    return has_any_prefix(frames->name, STARTS);
}

static bool is_library(const Frames *frames)
{
    /* The methods of primitive types have no path: <u8 as Trait>::method, <[u8]>::to_vec. */
    const char *const name = frames->name;
    const bool is_primitive = name[0] == '<' && name[strcspn(name, ": >")] != ':';
    return is_primitive || !symbols_is_user_code(name, NULL, NULL);
}

static const Owner *find_owner(const char *function)
{
    /* A trait's method has the parameters of its impl, which need not be the class's. Those of
     * Clone are. */
    if (*function == '<' && strstr(function, " as ") &&
        !strstr(function, " as core::clone::Clone>"))
        return NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(OWNERS); i++)
        if (g_str_has_prefix(function + (*function == '<'), OWNERS[i].path))
            return &OWNERS[i];
    return NULL;
}

static char *tidy(GString *text)
{
    for (size_t i = 0; i < G_N_ELEMENTS(SPELLINGS); i++)
        g_string_replace(text, SPELLINGS[i].written, SPELLINGS[i].tidy, 0);
    return g_string_free(text, false);
}

static char *compose(const char *name, char **arguments, unsigned count, const char *role)
{
    const bool is_set = count == 2 && g_str_has_suffix(name, "Map") &&
                        (g_str_equal(arguments[1], "()") || strstr(arguments[1], "::SetValZST"));
    GString *const text = g_string_new(name);
    if (is_set)
        g_string_replace(text, "Map", "Set", 1);
    for (unsigned i = 0; i < count - is_set; i++)
        g_string_append(g_string_append(text, i ? ", " : "<"), arguments[i]);
    return tidy(g_string_append(g_string_append_c(text, '>'), role));
}

/* A symbol may say only "Vec<T,A>". The DWARF's name has the arguments, the class's first. */
static char *name_by_owner(const Frames *frames, const Owner *owner)
{
    const char *const described = die_name(frames->function);
    g_auto(Template) function = template_parse(described ? described : "");
    if (function.count < owner->value_arguments || frames->is_folded)
        return NULL;
    g_auto(Template) value = template_parse(function.arguments[0]);
    for (size_t i = 0; owner == OWNERS && i < G_N_ELEMENTS(BOXED); i++)
        if (value.count && g_str_equal(value.stem, BOXED[i].stem))
            return compose(BOXED[i].name, value.arguments, value.count, BOXED[i].role);
    /* vec![a, b] makes such a box and turns it into a Vec, which optimized code does not show. */
    if (owner == OWNERS && function.arguments[0][0] == '[' &&
        g_str_has_prefix(described, "new_uninit<"))
        return tidy(g_string_new(function.arguments[0]));
    /* The methods of Rc<[T]> have the parameter T. */
    if (strstr(frames->name, "<[") && function.arguments[0][0] != '[') {
        g_autofree char *slice = g_strdup_printf("[%s]", function.arguments[0]);
        return compose(owner->name, &slice, 1, owner->role);
    }
    return compose(owner->name, function.arguments, owner->value_arguments, owner->role);
}

/* Whether the frames so far fit the owner. They may not, if the compiler dropped an inlined one. */
static bool fits(const Owner *owner, bool is_vector, bool is_table)
{
    const bool is_map = owner->value_arguments == 2;
    return is_table == is_map && is_vector == (*owner->role && !is_map);
}

/* Whether the blocks are bytes, which a caller in the library may take for text. */
static bool may_be_text(const char *name)
{
    return g_strv_contains((const char *[]){"Vec<u8> storage", "Rc<[u8]>", "Arc<[u8]>", NULL},
                           name);
}

char *rust_name_block(Frames *frames)
{
    g_autofree char *name = NULL;
    bool is_vector = false;
    bool is_table = false;
    /* The owners beyond a folded one may be containers that hold it. */
    bool has_folded_owner = false;
    do {
        const char *const path = frames->name + (*frames->name == '<');
        if (is_vector && has_any_prefix(frames->name, STRING_MAKERS) &&
            (!name || g_str_equal(name, "Vec<u8> storage")))
            return g_strdup("String");
        if (!is_library(frames))
            break;
        if (name && !is_vector && strcasestr(frames->name, "rc<str>"))
            return g_strdup_printf("%.*s<str>", (int)strcspn(name, "<"), name);
        const Owner *const owner = find_owner(frames->name);
        if (!name) {
            is_vector |= g_str_has_prefix(path, "alloc::raw_vec::");
            is_table |= g_str_has_prefix(path, "hashbrown::raw::");
        }
        if (owner && !name && !fits(owner, is_vector, is_table))
            break;
        if (owner && !name && !has_folded_owner)
            name = name_by_owner(frames, owner);
        has_folded_owner |= owner && frames->is_folded;
    } while ((!name || may_be_text(name)) && frames_next(frames));
    return g_steal_pointer(&name);
}

#include "config.h"

#include "symbolizer/holders.h"

#include <string.h>

#include "profile/holders.h"
#include "symbolizer/fields.h"
#include "symbols/demangle.h"
#include "types/locals.h"

enum { NAME_LIMIT = 3, FAR_WORD_LIMIT = 64 };

typedef struct {
    bool is_typed;
    bool has_shape;
    BlockType type;
    BlockShape shape;
} KnownKind;

typedef struct {
    Naming *naming;
    Heap *heap;
    const RawSegment *segment;
    const uint32_t *contexts;
    Fields *fields;
    Variables *variables;
    KnownKind *kinds;
    GHashTable *named_words; /* a kind or root and a word -> Pointer */
} Namer;

/* What the source calls a word that holds a pointer. The texts are the profile's, or NULL. */
typedef struct {
    const char *variable; /* in a frame */
    uint32_t function;    /* of the record, that has the variable */
    const char *field;
    FieldContent content;
} Pointer;

/* ---- Blocks and roots ---- */

static const RecordBlockKind *kind_numbered(const Namer *namer, uint32_t number)
{
    return raw_entry(&namer->naming->raw->block_kinds, number);
}

static BlockType type_of_kind(const Namer *namer, uint32_t number)
{
    const RecordBlockKind *kind = kind_numbered(namer, number);
    KnownKind *known = &namer->kinds[number];
    const RecordTally blocks = {.origin = kind->origin.id,
                                .type_name = kind->type_name,
                                .smallest = kind->smallest,
                                .largest = kind->largest,
                                .common_divisor = kind->common_divisor};
    if (!known->is_typed)
        known->type =
            heap_find_type(namer->heap, namer->segment, namer->contexts, &kind->origin, &blocks);
    known->is_typed = true;
    return known->type;
}

static const BlockShape *shape_of_kind(const Namer *namer, uint32_t number)
{
    const RecordBlockKind *kind = kind_numbered(namer, number);
    KnownKind *known = &namer->kinds[number];
    if (!known->has_shape)
        known->shape = fields_find_shape(namer->fields, namer->segment, &kind->origin,
                                         type_of_kind(namer, number), kind->smallest);
    known->has_shape = true;
    return &known->shape;
}

static Code *code_of(const Naming *naming, uint32_t object)
{
    SymbolsObject *symbols =
        naming->objects[object] ? objects_symbols(naming->objects[object]) : NULL;
    return symbols ? symbols_object_code(symbols) : NULL;
}

static Die *find_global(const Namer *namer, const RecordRoot *root)
{
    return root->size ? fields_find_variable(namer->fields, root->object, root->address,
                                             root->kind == ROOT_THREAD_LOCAL)
                      : NULL;
}

/* Level 0 is the root's own frame, and the others are its callers. */
static uint32_t function_at(const RecordRoot *root, int level)
{
    return level > RECORD_ROOT_CALLERS ? 0
           : level                     ? root->caller_functions[level - 1]
                                       : root->function;
}

/* It has no code if it is not known. */
static FramePosition locate_frame(const Namer *namer, const RecordRoot *root, int level)
{
    const RawRecord *raw = namer->naming->raw;
    if (!function_at(root, level))
        return (FramePosition){0};
    const uint32_t object = raw->functions.at[function_at(root, level)].record->object;
    const uint32_t site_id = level ? root->caller_sites[level - 1] : root->site;
    const RecordSite *site = site_id ? raw_entry(&raw->sites, site_id) : NULL;
    /* Only at a call's last byte does the DWARF say where the variables are during the call. */
    const uint64_t address = site && site->object == object ? site->address + site->length - 1
                             : level                        ? 0
                                                            : root->address;
    return (FramePosition){address ? code_of(namer->naming, object) : NULL, address, root->size};
}

/* Goes outward from `*level` for as long as the frames have left the register alone. */
static Local find_in_register(const Namer *namer, const RecordRoot *root, unsigned number,
                              int *level)
{
    Local found = {0};
    for (int next = *level;; next++) {
        const FramePosition frame = locate_frame(namer, root, next);
        const Local local =
            frame.code ? locals_find_in_register(namer->variables, &frame, number) : (Local){0};
        if (local.variable) {
            found = local;
            *level = next;
        }
        if (!frame.code || !locals_is_callers_register(&frame, number))
            return found;
    }
}

/* Sets `*level` to that of the frame whose variable it is. */
static Local find_local(const Namer *namer, const RecordRoot *root, uint64_t offset, int *level)
{
    if (root->kind == ROOT_REGISTERS)
        return find_in_register(namer, root, offset / RECORD_WORD_SIZE, level);
    const FramePosition frame = locate_frame(namer, root, 0);
    if (!frame.code)
        return (Local){0};
    const int saved = locals_find_saved_register(&frame, offset);
    *level = saved != REGISTER_NONE;
    return *level ? find_in_register(namer, root, saved, level)
                  : locals_find(namer->variables, &frame, offset);
}

/* ---- Pointers ---- */

static Pointer describe_pointer(const Namer *namer, const RecordHolder *source, uint64_t offset)
{
    Profile *profile = namer->naming->profile;
    Pointer pointer = {0};
    g_auto(Field) field = {0};
    if (source->parent) {
        field = fields_name(namer->fields, shape_of_kind(namer, source->what), offset);
    } else {
        const RecordRoot *root = namer->naming->raw->roots.at[source->what].record;
        const bool is_local = root->kind == ROOT_FRAME || root->kind == ROOT_REGISTERS;
        int level = 0;
        const Local local = is_local ? find_local(namer, root, offset, &level)
                                     : (Local){find_global(namer, root), offset};
        if (is_local && local.variable) {
            pointer.variable = profile_intern_text(profile, die_name(local.variable));
            pointer.function = function_at(root, level);
        }
        field = field_at(fields_directory(namer->fields), die_type(local.variable), local.offset);
    }
    pointer.field = field.name ? profile_intern_text(profile, field.name) : NULL;
    pointer.content = field.content;
    return pointer;
}

/* What the words that lead to some blocks have in common. */
typedef struct {
    GPtrArray *variables;
    GPtrArray *fields;
    bool are_numbers;
    uint32_t function; /* that has the variables */
} Pointers;

static void add_name(GPtrArray *names, const char *name)
{
    if (name && !g_ptr_array_find(names, name, NULL))
        g_ptr_array_add(names, (void *)name);
}

/* GLib's own hash would leave out the upper half. */
static guint hash_word(const void *key)
{
    return GPOINTER_TO_SIZE(key) * UINT64_C(0x9E3779B97F4A7C15) >> 32;
}

static void add_word(const Namer *namer, const RecordHolder *source, uint32_t word, Pointers *all)
{
    void *const key =
        GSIZE_TO_POINTER((uint64_t)source->what << 33 | (uint64_t)!source->parent << 32 | word);
    Pointer *pointer = g_hash_table_lookup(namer->named_words, key);
    if (!pointer) {
        pointer = g_new(Pointer, 1);
        *pointer = describe_pointer(namer, source, (uint64_t)word * RECORD_WORD_SIZE);
        g_hash_table_insert(namer->named_words, key, pointer);
    }
    if (!all->variables->len)
        all->function = pointer->function;
    if (pointer->function == all->function) {
        add_name(all->variables, pointer->variable);
        add_name(all->fields, pointer->field);
    }
    all->are_numbers &= pointer->content == FIELD_NUMBER;
}

/* Only the first and the last of the far words are known to be pointers. The others may be, so they
 * give no names, but must be numbers too if all are to be. */
static Pointers describe_words(const Namer *namer, const RecordHolder *source,
                               const RecordWords *words)
{
    Pointers all = {g_ptr_array_new(), g_ptr_array_new(), words->near || words->first, 0};
    for (uint64_t rest = words->near; rest; rest &= rest - 1)
        add_word(namer, source, __builtin_ctzll(rest), &all);
    if (!words->first)
        return all;
    add_word(namer, source, words->first, &all);
    add_word(namer, source, words->last, &all);
    const guint variable_count = all.variables->len;
    const guint field_count = all.fields->len;
    uint64_t word = words->first;
    for (int i = 0; all.are_numbers && i < FAR_WORD_LIMIT && (word += words->stride) < words->last;
         i++)
        add_word(namer, source, word, &all);
    g_ptr_array_set_size(all.variables, (gint)variable_count);
    g_ptr_array_set_size(all.fields, (gint)field_count);
    return all;
}

/* "Tree.left, .right". Frees `names`; free the result with g_free. */
static char *join_names(GPtrArray *names)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < MIN(names->len, NAME_LIMIT); i++) {
        const char *const name = names->pdata[i];
        const size_t class_length = strcspn(name, ".");
        const bool repeats_class =
            i && name[class_length] && strncmp(name, names->pdata[i - 1], class_length + 1) == 0;
        g_string_append_printf(text, i ? ", %s" : "%s", repeats_class ? name + class_length : name);
    }
    if (names->len > NAME_LIMIT)
        g_string_append(text, ", ...");
    g_ptr_array_unref(names);
    return g_string_free(text, FALSE);
}

/* ---- Holders ---- */

/* `owner` is the function that has the `locals`, if there are any. */
static uint32_t add_root(const Namer *namer, uint32_t tree, uint32_t number, const char *locals,
                         uint32_t owner)
{
    const Naming *naming = namer->naming;
    const RawRoot *root = &naming->raw->roots.at[number];
    const RawObject *object = &naming->raw->objects.at[root->record->object];
    g_autofree char *name =
        *root->symbol ? symbols_demangle_variable(root->symbol) : g_strdup(locals);
    const uint32_t kind = *locals ? ROOT_FRAME : root->record->kind;
    const uint32_t function = *locals ? owner : kind == ROOT_REGISTERS ? 0 : root->record->function;
    ProfileHolder holder = {.name = name,
                            .tree = tree,
                            .root = kind,
                            .object = naming->object_ids[root->record->object],
                            .function = naming->functions[function].id};
    if (root->record->object && !holder.object) /* none of its code has run since the last dump */
        holder.object = profile_intern_object(naming->profile, object->path, 0);
    return holders_add(naming->profile, holder);
}

/* `ids` has the profile's holder for each earlier one that is no root. */
static uint32_t add_blocks(const Namer *namer, uint32_t tree, const RecordHolder *source,
                           const RecordHolder *blocks, const uint32_t *ids)
{
    const RecordBlockKind *kind = kind_numbered(namer, blocks->what);
    const Pointers pointers = describe_words(namer, source, &blocks->words);
    g_autofree char *variables = join_names(pointers.variables);
    g_autofree char *fields = join_names(pointers.fields);
    ProfileHeapRow place = {0};
    heap_charge(namer->heap, namer->contexts[kind->origin.node], &place);

    uint16_t flags = blocks->flags & (HOLDER_RECURSIVE | HOLDER_DISTANT | HOLDER_SHARED);
    if (!blocks->words.near && !blocks->words.first && !(flags & (HOLDER_DISTANT | HOLDER_SHARED)))
        flags |= HOLDER_LINKED;
    if (pointers.are_numbers && !(blocks->flags & HOLDER_OTHER_POINTERS))
        flags |= HOLDER_FALSE_POINTER;
    const ProfileHolder holder = {
        .name = fields,
        .parent = source->parent
                      ? ids[blocks->parent]
                      : add_root(namer, tree, source->what, variables, pointers.function),
        .tree = tree,
        .context = place.context,
        .location = place.location,
        .type = type_of_kind(namer, blocks->what).type,
        .heap = kind->origin.heap,
        .size_class = heap_size_class(kind->largest),
        .flags = flags,
        .bytes = blocks->own.bytes,
        .blocks = blocks->own.blocks,
        .smallest = kind->smallest,
        .largest = kind->largest,
    };
    return holders_add(namer->naming->profile, holder);
}

static void add_tree(const Namer *namer, const RawHolderTree *raw_tree)
{
    Profile *profile = namer->naming->profile;
    const ProfileHolderTree row = {NAMING_PROCESS, namer->naming->raw->process->part,
                                   raw_tree->record->moment, raw_tree->record->kind,
                                   raw_tree->record->time};
    const uint32_t tree = table_append(&profile->holder_trees.any, &row);
    g_autofree uint32_t *ids = g_new0(uint32_t, raw_tree->holders.count + 1);
    for (uint32_t number = 1; number <= raw_tree->holders.count; number++) {
        const RecordHolder *holder = raw_entry(&raw_tree->holders, number);
        if (holder->parent)
            ids[number] =
                add_blocks(namer, tree, raw_entry(&raw_tree->holders, holder->parent), holder, ids);
    }
}

void holders_add_trees(Naming *naming, Heap *heap, const uint32_t *contexts)
{
    const RawRecord *raw = naming->raw;
    if (raw->holder_trees.count == 1)
        return;
    g_autofree KnownKind *kinds = g_new0(KnownKind, raw->block_kinds.count + 1);
    g_autoptr(GHashTable) named_words = g_hash_table_new_full(hash_word, NULL, NULL, g_free);
    const Namer namer = {naming,
                         heap,
                         &raw->segments.at[raw->segments.count - 1],
                         contexts,
                         fields_new(naming),
                         variables_new(),
                         kinds,
                         named_words};
    for (uint32_t id = 1; id < raw->holder_trees.count; id++)
        add_tree(&namer, &raw->holder_trees.at[id]);
    variables_free(namer.variables);
    fields_free(namer.fields);
}

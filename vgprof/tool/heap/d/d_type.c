/* A TypeInfo may have been built at run time and have no symbol, so its fields are read. The result
 * is a mangled type, whose back references are relative and so survive being joined. */
#include "tool/heap/d/d_type.h"

#include <pub_tool_aspacemgr.h>
#include <pub_tool_libcbase.h>
#include <pub_tool_libcprint.h>
#include <pub_tool_vki.h>

#include "tool/base/inlining.h"
#include "tool/core/memory.h"
#include "tool/heap/type_name.h"

/* A D string. */
typedef struct {
    SizeT length;
    const HChar *text;
} Slice;

/* Where an object's own fields begin, after its vtable and monitor. */
enum { FIELD_1 = 16, FIELD_2 = 24, FIELD_3 = 32, CLASS_NAME = FIELD_3 };

enum { TEXT_LIMIT = 1 << 16, NESTING_LIMIT = 64, CACHE_SIZE = 1024 };

#define KIND_PREFIX "TypeInfo_"

typedef enum {
    SHAPE_NAMED,     /* the field is a readable name */
    SHAPE_MANGLED,   /* the field is the mangled type */
    SHAPE_WRAPPER,   /* the field is another TypeInfo */
    SHAPE_QUALIFIER, /* the same, and says nothing about a block */
    SHAPE_FIXED,     /* the same, and the next field is a length */
    SHAPE_MAP,       /* the same, and the next field is the key's TypeInfo */
} Shape;

typedef struct {
    const HChar *name; /* of the TypeInfo's own class, after KIND_PREFIX */
    const HChar *code;
    Shape shape;
    UInt field;
} Kind;

static const Kind kinds[] = {
    {"Class", "C", SHAPE_NAMED, CLASS_NAME},       {"Enum", "E", SHAPE_NAMED, FIELD_2},
    {"Struct", "", SHAPE_MANGLED, FIELD_1},        {"Delegate", "", SHAPE_MANGLED, FIELD_2},
    {"Function", "", SHAPE_MANGLED, FIELD_2},      {"Array", "A", SHAPE_WRAPPER, FIELD_1},
    {"Pointer", "P", SHAPE_WRAPPER, FIELD_1},      {"Vector", "Nh", SHAPE_WRAPPER, FIELD_1},
    {"Interface", "", SHAPE_WRAPPER, FIELD_1},     {"Const", "x", SHAPE_QUALIFIER, FIELD_1},
    {"Invariant", "y", SHAPE_QUALIFIER, FIELD_1},  {"Shared", "O", SHAPE_QUALIFIER, FIELD_1},
    {"Inout", "Ng", SHAPE_QUALIFIER, FIELD_1},     {"StaticArray", "G", SHAPE_FIXED, FIELD_1},
    {"AssociativeArray", "H", SHAPE_MAP, FIELD_1},
};

static HChar text[TEXT_LIMIT];
static SizeT text_length;

static struct {
    Addr info;
    UInt source;
    UInt type_name;
} cache[CACHE_SIZE];

/* ---- Reading ---- */

/* 0 if it cannot be read. */
static UWord word_at(Addr address)
{
    return address >= VKI_PAGE_SIZE && core_can_read(address, sizeof(UWord))
               ? *(const UWord *)address
               : 0;
}

/* Empty unless it is all readable text. */
static Slice string_at(Addr address)
{
    const Slice string = {word_at(address), (const HChar *)word_at(address + sizeof(SizeT))};
    const Bool is_text = string.length < TEXT_LIMIT &&
                         core_can_read((Addr)string.text, string.length) &&
                         VG_(strnlen)(string.text, string.length) == string.length;
    return is_text ? string : (Slice){0};
}

/* What follows KIND_PREFIX in the name of the object's class, which heads its vtable. */
static Slice kind_name_of(Addr info)
{
    const Slice name = string_at(word_at(word_at(info)) + CLASS_NAME);
    SizeT start = name.length;
    while (start && name.text[start - 1] != '.')
        start--;
    const SizeT end = start + sizeof KIND_PREFIX - 1;
    return end < name.length && VG_STREQN(end - start, name.text + start, KIND_PREFIX)
               ? (Slice){name.length - end, name.text + end}
               : (Slice){0};
}

static const Kind *kind_named(Slice name)
{
    for (const Kind *kind = kinds; kind < kinds + sizeof kinds / sizeof *kinds; kind++)
        if (VG_(strlen)(kind->name) == name.length && VG_STREQN(name.length, kind->name, name.text))
            return kind;
    return NULL;
}

/* ---- Mangling ---- */

static Bool put(Slice piece)
{
    if (!piece.length || piece.length >= TEXT_LIMIT - text_length)
        return False;
    VG_(memcpy)(text + text_length, piece.text, piece.length);
    text_length += piece.length;
    return True;
}

static Bool put_number(UWord number)
{
    HChar digits[24];
    return put((Slice){VG_(sprintf)(digits, "%lu", number), digits});
}

/* People write `int function(int)` for the pointer, with no star. */
static Bool is_function_pointer(const Kind *kind, Addr info)
{
    const Kind *const target =
        VG_STREQ(kind->name, "Pointer") ? kind_named(kind_name_of(word_at(info + FIELD_1))) : NULL;
    return target && VG_STREQ(target->name, "Function");
}

static Bool put_type(Addr info, UInt depth, Bool keeps_qualifiers)
{
    const Slice kind_name = kind_name_of(info);
    const Kind *const kind = kind_named(kind_name);
    if (!kind)
        return put(kind_name); /* as in TypeInfo_Aya */
    const Bool has_code = *kind->code && (keeps_qualifiers || kind->shape != SHAPE_QUALIFIER) &&
                          !is_function_pointer(kind, info);
    if (depth == NESTING_LIMIT || (has_code && !put((Slice){VG_(strlen)(kind->code), kind->code})))
        return False;

    const Addr field = info + kind->field;
    const UWord next_field = word_at(field + sizeof(Addr));
    switch (kind->shape) {
    case SHAPE_NAMED: /* as one identifier, dots and all */
        return put_number(string_at(field).length) && put(string_at(field));
    case SHAPE_MANGLED:
        return put(string_at(field));
    case SHAPE_WRAPPER:
        return put_type(word_at(field), depth + 1, True);
    case SHAPE_QUALIFIER:
        return put_type(word_at(field), depth + 1, keeps_qualifiers);
    case SHAPE_FIXED:
        return put_number(next_field) && put_type(word_at(field), depth + 1, keeps_qualifiers);
    case SHAPE_MAP:
        return put_type(next_field, depth + 1, False) && put_type(word_at(field), depth + 1, True);
    }
    return False;
}

OUT_OF_LINE static UInt read_type_name(Addr info, RecordTypeSource source)
{
    text_length = 0;
    const Bool is_type = put_type(info, 0, False);
    text[is_type ? text_length : 0] = '\0';
    return type_name_intern((RecordTypeName){.source = source}, text);
}

/* ---- The cache ---- */

Bool d_type_is_compiled(Addr info)
{
    const NSegment *const segment = VG_(am_find_nsegment)(info);
    return segment && segment->kind == SkFileC;
}

UInt d_type_name(Addr info, RecordTypeSource source)
{
    const UInt index = (info / sizeof(Addr) + source) % CACHE_SIZE;
    if (LIKELY(cache[index].info == info && cache[index].source == source))
        return cache[index].type_name;
    const UInt type_name = read_type_name(info, source);
    /* Any other may be gone, and its address be another's, without a sign. */
    if (!info || d_type_is_compiled(info))
        cache[index] = (typeof(*cache)){info, source, type_name};
    return type_name;
}

void d_type_forget(void)
{
    VG_(memset)(cache, 0, sizeof cache);
}

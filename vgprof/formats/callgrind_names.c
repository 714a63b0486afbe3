/* The names in a callgrind file, and the numbers that abbreviate them. */
#include <string.h>

#include "formats/callgrind_reader.h"
#include "symbols/demangle.h"

static bool is_unknown(const char *name)
{
    return strcmp(name, "???") == 0 || strcmp(name, "UnknownFile???") == 0;
}

/* Callgrind leaves D's symbols as they are, and with --demangle=no those of C++ too. Returns NULL
 * for any other name. */
static char *demangle(const char *name)
{
    if (!g_str_has_prefix(name, "_D") && !g_str_has_prefix(name, "_Z"))
        return NULL;
    g_autofree char *demangled = symbols_demangle(name);
    return g_str_has_prefix(name, demangled) ? NULL : g_steal_pointer(&demangled);
}

Name reader_intern_function(const Reader *reader, char *name, Name object, Name file)
{
    char *mark = reader->creator == BY_CALLGRIND ? strrchr(name, '\'') : NULL;
    const bool is_reentered =
        mark && mark > name && g_ascii_string_to_unsigned(mark + 1, 10, 2, UINT32_MAX, NULL, NULL);
    if (is_reentered)
        *mark = '\0';
    g_autofree char *demangled = demangle(name);
    const char *spelled = *name ? name : "???";
    const bool is_native = demangled || reader->creator != BY_OTHER || reader->has_instructions;
    const ProfileFunction function = {
        .name = demangled ? demangled : spelled,
        .object = object.id,
        .file = reader_is_by_cachegrind(reader) && !is_unknown(spelled) ? 0 : file.id,
        .flags = is_native ? 0 : PROFILE_FUNCTION_VERBATIM,
    };
    return (Name){profile_intern_function(reader->profile, &function), is_reentered};
}

bool reader_take_name(Reader *reader, Text text, NameSpace space, Name object, Name file,
                      Name *name)
{
    Abbreviation key = {.space = space};
    Text rest = text;
    const bool is_numbered = text_take_prefix(&rest, "(") && text_take_number(&rest, &key.number) &&
                             text_take_prefix(&rest, ")");
    const uint32_t id = is_numbered ? table_intern(&reader->abbreviations.any, &key) : 0;
    Abbreviation *abbreviation = &reader->abbreviations.at[id];
    /* A new number by itself gets the empty name, as old callgrind's unknown object does. */
    if (is_numbered && text_is_empty(rest) &&
        (abbreviation->is_defined || (space == FUNCTIONS && reader->creator != BY_OTHER))) {
        *name = abbreviation->name;
        return abbreviation->is_defined ||
               reader_fail(reader, "it uses the number of a name that it never gave");
    }

    Profile *profile = reader->profile;
    g_autofree char *spelled = text_copy(is_numbered ? rest : text);
    if (space == FUNCTIONS)
        *name = reader_intern_function(reader, spelled, object, file);
    else if (is_unknown(spelled))
        *name = (Name){0};
    else
        *name =
            (Name){.id = space == FILES ? profile_intern_name(profile, &profile->files.any, spelled)
                                        : profile_intern_object(profile, spelled, 0)};
    if (is_numbered) {
        abbreviation->name = *name;
        abbreviation->is_defined = true;
    }
    return true;
}

bool reader_take_place(Reader *reader, Text text, NameSpace space, Name *name)
{
    return reader_take_name(reader, text, space, (Name){0}, (Name){0}, name);
}

bool reader_take_function(Reader *reader, Text text)
{
    reader->file = reader->function_file;
    if (!reader_take_name(reader, text, FUNCTIONS, reader->object, reader->file, &reader->function))
        return false;
    if (reader->creator == BY_OTHER)
        g_hash_table_insert(reader->defined,
                            (char *)reader->profile->functions.at[reader->function.id].name,
                            GUINT_TO_POINTER(reader->function.id));
    return true;
}

/* Old versions of Xdebug give no file for a callee, but have just listed it under its own. */
static Name find_called_file(const Reader *reader, Text name)
{
    if (reader->has_called_file)
        return reader->called_file;
    if (reader->creator != BY_OTHER)
        return reader->file;
    const ProfileFunction here = {.name = reader_intern_text(reader, name),
                                  .object = reader->object.id,
                                  .file = reader->file.id};
    const uint32_t id = GPOINTER_TO_UINT(g_hash_table_lookup(reader->defined, here.name));
    if (!id || table_find(&reader->profile->functions.any, &here))
        return reader->file;
    return (Name){.id = reader->profile->functions.at[id].file};
}

bool reader_take_callee(Reader *reader, Text text)
{
    return reader_take_name(reader, text, FUNCTIONS,
                            reader->has_called_object ? reader->called_object : reader->object,
                            find_called_file(reader, text), &reader->callee);
}

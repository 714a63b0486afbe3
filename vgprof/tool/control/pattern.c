#include "tool/control/pattern.h"

#include <pub_tool_clientstate.h>
#include <pub_tool_libcbase.h>
#include <pub_tool_libcprint.h>
#include <pub_tool_mallocfree.h>
#include <pub_tool_options.h>

#include "record/function_pattern.h"
#include "tool/base/options.h"
#include "tool/base/text.h"
#include "tool/base/vector.h"
#include "tool/code/code.h"
#include "tool/control/server_link.h"
#include "tool/control/symbolizer.h"

typedef struct {
    const HChar *option;
    const HChar *text;
    const HChar *telltale; /* a word that is in the symbol of each function it names; or NULL */
    PatternUse use;
    Bool has_matched;
} Pattern;

typedef struct {
    PatternMatch match;
    Bool is_known;
} Answer;

static Vector patterns; /* Pattern */
static Vector answers;  /* Answer, by function */
static UInt all_uses;

static Bool is_in_word(HChar character)
{
    const HChar lower = VG_(tolower)(character);
    return character == '_' || VG_(isdigit)(character) || (lower >= 'a' && lower <= 'z');
}

/* A demangler adds short words of its own, such as basic_iostream, and long numbers. So a long word
 * with an underscore can only have been copied from the symbol. */
static const HChar *find_telltale(const HChar *text)
{
    enum { LEAST_LENGTH = 20 };
    for (SizeT length = 0; *text; text += length ? length : 1) {
        for (length = 0; is_in_word(text[length]);)
            length++;
        if (length >= LEAST_LENGTH && VG_(strcspn)(text, "_") < length) {
            HChar *const word = text_format("%s", text);
            word[length] = '\0';
            return word;
        }
    }
    return NULL;
}

Bool pattern_read_option(const HChar *argument)
{
    Pattern pattern = {.option = argument};
    pattern.use = VG_STR_CLO(argument, "--toggle-collect", pattern.text) ? PATTERN_TOGGLE_COLLECT
                  : VG_STR_CLO(argument, "--dump-before", pattern.text)  ? PATTERN_DUMP_BEFORE
                  : VG_STR_CLO(argument, "--dump-after", pattern.text)   ? PATTERN_DUMP_AFTER
                  : VG_STR_CLO(argument, "--zero-before", pattern.text)  ? PATTERN_ZERO_BEFORE
                  : VG_STR_CLO(argument, "--trace-region", pattern.text) ? PATTERN_TRACE_REGION
                                                                         : 0;
    if (pattern.use) {
        pattern.telltale = find_telltale(pattern.text);
        *VECTOR_REACH(&patterns, Pattern, patterns.count) = pattern;
    }
    all_uses |= pattern.use;
    return pattern.use != 0;
}

Bool pattern_exists(UInt uses)
{
    return (all_uses & uses) != 0;
}

/* `spellings` has a NUL after each, and ends at `end`. */
static Bool names_symbol(const Pattern *pattern, const HChar *symbol, const HChar *spellings,
                         const HChar *end)
{
    for (const HChar *line = spellings; line < end; line += VG_(strlen)(line) + 1)
        if (*line && function_pattern_matches(pattern->text, *line, line + 1))
            return True;
    return function_pattern_matches(pattern->text, SPELLING_EXACT, symbol);
}

static void note_match(Pattern *pattern, PatternMatch *match)
{
    if (!pattern->has_matched)
        symbolizer_note_match(pattern->option);
    pattern->has_matched = True;
    match->uses |= pattern->use;
    if (pattern->use == PATTERN_TOGGLE_COLLECT) {
        HChar *const toggles =
            text_format("%s\n%s", match->toggles ? match->toggles : "", pattern->text);
        match->toggles = text_intern(toggles);
        VG_(free)(toggles);
    }
}

/* A plain word has one spelling, which spares asking the server. */
static HChar *spell(const HChar *symbol)
{
    const Bool may_be_mangled = symbol[0] == '_' && symbol[1] && VG_(strchr)("ZDR", symbol[1]);
    if (may_be_mangled || VG_(strpbrk)(symbol, ".:(<"))
        return symbolizer_spell(symbol);
    return text_format("%c%s", options.is_as_callgrind ? SPELLING_CALLGRIND : SPELLING_BARE,
                       symbol);
}

/* Asking the server takes longer than translating most functions does. Strings are in hexadecimal
 * in D's symbols, and after an "Re" in Rust's. */
static Bool may_be_named(const HChar *symbol)
{
    if (VG_STREQN(2, symbol, "_D") || (VG_STREQN(2, symbol, "_R") && VG_(strstr)(symbol, "Re")))
        return True;
    for (UInt i = 0; i < patterns.count; i++) {
        const HChar *const telltale = VECTOR_AT(&patterns, Pattern, i)->telltale;
        if (!telltale || VG_(strstr)(symbol, telltale))
            return True;
    }
    return False;
}

static PatternMatch match_symbol(const HChar *symbol)
{
    HChar *const spellings = spell(symbol);
    HChar *end = spellings;
    for (; *end; end++)
        if (*end == '\n')
            *end = '\0';
    PatternMatch match = {0};
    for (UInt i = 0; i < patterns.count; i++)
        if (names_symbol(VECTOR_AT(&patterns, Pattern, i), symbol, spellings, end))
            note_match(VECTOR_AT(&patterns, Pattern, i), &match);
    if (match.uses)
        match.name = text_intern(spellings + 1);
    if (options.is_as_callgrind)
        match.toggles = match.name;
    VG_(free)(spellings);
    return match;
}

static PatternMatch match_region(const HChar *name)
{
    PatternMatch match = {.name = name};
    for (UInt i = 0; i < patterns.count; i++) {
        Pattern *const pattern = VECTOR_AT(&patterns, Pattern, i);
        if (pattern->use == PATTERN_TRACE_REGION &&
            function_pattern_matches(pattern->text, SPELLING_WHOLE, name))
            note_match(pattern, &match);
    }
    return match;
}

PatternMatch pattern_match(UInt function)
{
    Answer *const answer = VECTOR_REACH(&answers, Answer, function);
    if (answer->is_known)
        return answer->match;
    const HChar *const symbol = code_symbol(function);
    if (code_is_region(function))
        answer->match = match_region(symbol);
    else if (symbol && may_be_named(symbol))
        answer->match = match_symbol(symbol);
    answer->is_known = True;
    return answer->match;
}

static const HChar *explain_mismatch(void)
{
    if (server_link_has_relatives())
        return "One that is inlined, or in a program that is stripped, cannot match.";
    if (object_program_is_stripped())
        return text_format("%s is stripped, so its functions have no names: keep its symbols.",
                           VG_(args_the_exename));
    return "One that is inlined cannot match.";
}

void pattern_warn_of_unmatched(void)
{
    for (UInt i = 0; i < patterns.count; i++) {
        const Pattern *const pattern = VECTOR_AT(&patterns, Pattern, i);
        if (pattern->has_matched || symbolizer_may_have_match(pattern->option))
            continue;
        VG_(umsg)
        ("vgprof: %s matched no function that ran. %s\n", pattern->option, explain_mismatch());
    }
}

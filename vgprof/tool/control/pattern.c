#include "tool/control/pattern.h"

#include <pub_tool_clientstate.h>
#include <pub_tool_libcbase.h>
#include <pub_tool_libcprint.h>
#include <pub_tool_mallocfree.h>
#include <pub_tool_options.h>

#include "record/wildcard.h"
#include "tool/base/text.h"
#include "tool/base/vector.h"
#include "tool/code/code.h"
#include "tool/control/server_link.h"
#include "tool/control/symbolizer.h"

typedef struct {
    const HChar *option;
    const HChar *text;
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

Bool pattern_read_option(const HChar *argument)
{
    Pattern pattern = {.option = argument};
    pattern.use = VG_STR_CLO(argument, "--toggle-collect", pattern.text) ? PATTERN_TOGGLE_COLLECT
                  : VG_STR_CLO(argument, "--dump-before", pattern.text)  ? PATTERN_DUMP_BEFORE
                  : VG_STR_CLO(argument, "--dump-after", pattern.text)   ? PATTERN_DUMP_AFTER
                  : VG_STR_CLO(argument, "--zero-before", pattern.text)  ? PATTERN_ZERO_BEFORE
                  : VG_STR_CLO(argument, "--trace-region", pattern.text) ? PATTERN_TRACE_REGION
                                                                         : 0;
    if (pattern.use)
        *VECTOR_REACH(&patterns, Pattern, patterns.count) = pattern;
    all_uses |= pattern.use;
    return pattern.use != 0;
}

Bool pattern_exists(UInt uses)
{
    return (all_uses & uses) != 0;
}

/* A wildcard would match a mangled symbol by chance, so that must be given as it is. */
static UInt uses_for(const HChar *name, Bool is_mangled, UInt wanted)
{
    UInt uses = 0;
    for (UInt i = 0; i < patterns.count; i++) {
        Pattern *const pattern = VECTOR_AT(&patterns, Pattern, i);
        if ((pattern->use & wanted) &&
            (is_mangled ? VG_STREQ(pattern->text, name) : wildcard_matches(pattern->text, name))) {
            if (!pattern->has_matched)
                symbolizer_note_match(pattern->option);
            pattern->has_matched = True;
            uses |= pattern->use;
        }
    }
    return uses;
}

static PatternMatch match_symbol(const HChar *symbol)
{
    const Bool may_be_mangled = VG_(strchr)(symbol, '.') ||
                                (symbol[0] == '_' && symbol[1] && VG_(strchr)("ZDR", symbol[1]));
    HChar *const spellings = may_be_mangled ? symbolizer_spell(symbol) : text_format("%s", symbol);
    PatternMatch match = {uses_for(symbol, True, all_uses), NULL};
    HChar *rest = NULL;
    for (const HChar *name = VG_(strtok_r)(spellings, "\n", &rest); name;
         name = VG_(strtok_r)(NULL, "\n", &rest))
        match.uses |= uses_for(name, False, all_uses);
    if (match.uses)
        match.name = text_intern(spellings);
    VG_(free)(spellings);
    return match;
}

PatternMatch pattern_match(UInt function)
{
    Answer *const answer = VECTOR_REACH(&answers, Answer, function);
    if (answer->is_known)
        return answer->match;
    const HChar *const symbol = code_symbol(function);
    if (code_is_region(function))
        answer->match = (PatternMatch){uses_for(symbol, False, PATTERN_TRACE_REGION), symbol};
    else if (symbol)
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

#include "tool/code/layout.h"

#include <pub_tool_libcbase.h>
#include <pub_tool_mallocfree.h>

#include "tool/arch/arch.h"
#include "tool/base/options.h"
#include "tool/base/vector.h"
#include "tool/code/eh_frame.h"

typedef struct {
    Vector candidates; /* Part; overlapping, and without a size where the symbol has none */
    UInt unwind_entries;
    Addr code_end;
    Bool has_wrappers;
} Survey;

static Bool starts_with(const HChar *text, const HChar *prefix)
{
    return VG_(strncmp)(text, prefix, VG_(strlen)(prefix)) == 0;
}

static void add_candidate(Survey *survey, Part part)
{
    *VECTOR_REACH(&survey->candidates, Part, survey->candidates.count) = part;
}

static Bool is_code(const ElfFile *file, UInt section)
{
    return section < file->section_count && (file->sections[section].sh_flags & SHF_EXECINSTR);
}

/* Under --skip-plt=no, each entry is a function with no name. */
static void add_stubs(Survey *survey, const Elf64_Shdr *section)
{
    enum { USUAL_ENTRY_SIZE = 16 };
    const UWord entry_size = section->sh_entsize ? section->sh_entsize : USUAL_ENTRY_SIZE;
    const UWord size = options.shows_plt ? entry_size : section->sh_size;
    const PartKind kind = options.shows_plt ? PART_UNNAMED : PART_STUB;
    for (UWord offset = 0; offset < section->sh_size; offset += size)
        add_candidate(survey, (Part){section->sh_addr + offset, size, .kind = kind});
}

static void survey_sections(Survey *survey, const ElfFile *file)
{
    for (UInt i = 0; i < file->section_count; i++) {
        const Elf64_Shdr *const section = &file->sections[i];
        const HChar *const name = elf_section_name(file, section);
        hook_note_section(name);
        if (!is_code(file, i))
            continue;
        survey->code_end = VG_MAX(survey->code_end, section->sh_addr + section->sh_size);
        if (section->sh_size && (starts_with(name, ".plt") || VG_STREQ(name, ".iplt"))) {
            add_stubs(survey, section);
        }
    }
}

static void survey_unwind_entry(Addr start, SizeT size, void *context)
{
    Survey *const survey = context;
    const Part part = {start, size, ++survey->unwind_entries, .kind = PART_UNNAMED};
    if (size)
        add_candidate(survey, part);
}

/* The endings that compilers give to the pieces of a function which it reaches by jumps. Rust
 * writes the module `cold` as "..cold..". */
static Bool names_a_piece(const HChar *suffix)
{
    static const HChar *const words[] = {".cold", ".__part", ".eh"};
    for (const HChar *dot = suffix; (dot = VG_(strchr)(dot, '.')); dot += VG_(strspn)(dot, ".")) {
        const SizeT length = 1 + VG_(strcspn)(dot + 1, ".");
        for (UInt i = 0; i < sizeof words / sizeof *words; i++)
            if (length == VG_(strlen)(words[i]) && starts_with(dot, words[i]))
                return True;
    }
    return False;
}

/* Returns False if the file has no such table. The names are kept for good. */
static Bool survey_symbols(Survey *survey, const ElfFile *file, const HChar *table_name)
{
    const Elf64_Shdr *const table = file ? elf_find_section(file, table_name) : NULL;
    if (!table || table->sh_link >= file->section_count)
        return False;
    const Elf64_Shdr *const name_table = &file->sections[table->sh_link];
    HChar *const names = elf_read_section(file, name_table);
    Elf64_Sym *const symbols = elf_read_section(file, table);
    const SizeT count = names && symbols ? table->sh_size / sizeof *symbols : 0;
    for (const Elf64_Sym *symbol = symbols; symbol < symbols + count; symbol++) {
        const UInt type = ELF64_ST_TYPE(symbol->st_info);
        if ((type != STT_FUNC && type != STT_GNU_IFUNC && type != STT_NOTYPE) ||
            !is_code(file, symbol->st_shndx) || symbol->st_name >= name_table->sh_size ||
            !names[symbol->st_name] || arch_is_marker_symbol(names + symbol->st_name))
            continue;
        HChar *const name = names + symbol->st_name;
        HChar *suffix = name;
        while (*suffix && *suffix != '@' && *suffix != '.')
            suffix++;
        if (*suffix == '@')
            *suffix = '\0';
        const Bool is_local = ELF64_ST_BIND(symbol->st_info) == STB_LOCAL;
        const Part part = {
            .start = symbol->st_value,
            .size = symbol->st_size,
            .symbol = name,
            .hook = type == STT_GNU_IFUNC ? NULL : hook_for_definition(name, is_local),
            .kind = *suffix && names_a_piece(suffix) ? PART_COLD
                    : type == STT_NOTYPE             ? PART_LABEL
                                                     : PART_FUNCTION,
        };
        add_candidate(survey, part);
        survey->has_wrappers |= name[0] == '_' && name[1] == 'v' &&
                                (starts_with(name, "_vgw") || starts_with(name, "_vgr"));
    }
    VG_(free)(symbols);
    return count > 0;
}

/* The order of the candidates by start and then kind, for the caller to VG_(free). It is a radix
 * sort, since every process of a run sorts all the symbols of its libraries before it begins. */
static UInt *sort_candidates(const Part *candidates, UInt count)
{
    enum { DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS, KIND = -DIGIT_BITS };
    UInt *order = VG_(malloc)("vgprof.layout", (count + 1) * sizeof *order);
    UInt *next = VG_(malloc)("vgprof.layout", (count + 1) * sizeof *next);
    UChar *const digits = VG_(malloc)("vgprof.layout", count + 1);
    Addr varying = 0;
    for (UInt i = 0; i < count; i++) {
        order[i] = i;
        varying |= candidates[i].start ^ candidates[0].start;
    }
    for (Int shift = KIND; shift == KIND || (shift < 64 && varying >> shift); shift += DIGIT_BITS) {
        UInt places[DIGITS + 1] = {0};
        for (UInt i = 0; i < count; i++) {
            digits[i] = shift == KIND ? candidates[i].kind : candidates[i].start >> shift;
            places[digits[i] + 1]++;
        }
        for (UInt digit = 0; digit < DIGITS; digit++)
            places[digit + 1] += places[digit];
        for (UInt i = 0; i < count; i++)
            next[places[digits[order[i]]]++] = order[i];
        UInt *const sorted = next;
        next = order;
        order = sorted;
    }
    VG_(free)(digits);
    VG_(free)(next);
    return order;
}

/* Of a function's aliases, people know the plain one: malloc, not __libc_malloc. */
static Bool is_plainer(const HChar *name, const HChar *other)
{
    const SizeT underscores = VG_(strspn)(name, "_");
    const SizeT other_underscores = VG_(strspn)(other, "_");
    if (underscores != other_underscores)
        return underscores < other_underscores;
    if (VG_(strlen)(name) != VG_(strlen)(other))
        return VG_(strlen)(name) < VG_(strlen)(other);
    return VG_(strcmp)(name, other) < 0;
}

static void merge_alias(Part *part, const Part *alias)
{
    if (part->kind == PART_STUB)
        return;
    if (part->kind == PART_UNNAMED && alias->symbol)
        part->kind = PART_FUNCTION;
    if (alias->symbol &&
        (!part->symbol || (alias->kind == part->kind && is_plainer(alias->symbol, part->symbol))))
        part->symbol = alias->symbol;
    if (!part->hook)
        part->hook = alias->hook;
    if (!part->size || (alias->symbol && alias->size > part->size))
        part->size = alias->size;
    if (alias->unwind_order)
        part->unwind_order = alias->unwind_order;
}

/* Ends the part before `next`, which is also where one without a size ends. */
static void close_part(Part *part, Addr next)
{
    if (next > part->start && (!part->size || part->start + part->size > next))
        part->size = next - part->start;
}

/* Turns the candidates into parts, and returns how many there are. */
static UInt resolve_overlaps(Part *parts, const Survey *survey)
{
    const Part *const candidates = survey->candidates.items;
    UInt *const order = sort_candidates(candidates, survey->candidates.count);
    UInt count = 0;
    for (UInt i = 0; i < survey->candidates.count; i++) {
        const Part candidate = candidates[order[i]];
        if (count) {
            Part *const last = &parts[count - 1];
            if (candidate.start == last->start) {
                merge_alias(last, &candidate);
                continue;
            }
            const Bool outranks = last->kind == PART_UNNAMED && candidate.kind < PART_UNNAMED;
            if (candidate.start - last->start < last->size && !outranks)
                continue;
            close_part(last, candidate.start);
        }
        parts[count++] = candidate;
    }
    if (count)
        close_part(&parts[count - 1], survey->code_end);
    VG_(free)(order);
    return count;
}

static void drop_foreign_hooks(Part *parts, Word count)
{
    UInt shown = 0;
    for (Word i = 0; i < count; i++)
        shown |= parts[i].hook ? parts[i].hook->shows : 0;
    for (Word i = 0; i < count; i++) {
        const Hook *const hook = parts[i].hook;
        const Bool applies = hook && !(hook->needs & ~shown);
        if (applies)
            hook_show(hook->shows);
        if (!applies || !hook->on_entry)
            parts[i].hook = NULL;
    }
}

Layout layout_read(const ElfFile *object, const ElfFile *debug)
{
    Survey survey = {0};
    survey_sections(&survey, object);
    eh_frame_visit(object, survey_unwind_entry, &survey);
    Layout layout = {.has_symtab = survey_symbols(&survey, object, ".symtab") ||
                                   survey_symbols(&survey, debug, ".symtab")};
    if (!layout.has_symtab)
        survey_symbols(&survey, object, ".dynsym");
    layout.has_wrappers = survey.has_wrappers;

    drop_foreign_hooks(survey.candidates.items, survey.candidates.count);
    layout.parts = VG_(malloc)("vgprof.layout", (survey.candidates.count + 1) * sizeof(Part));
    layout.count = resolve_overlaps(layout.parts, &survey);
    VG_(realloc_shrink)(layout.parts, (layout.count + 1) * sizeof(Part));
    VG_(free)(survey.candidates.items);
    return layout;
}

UInt layout_rank(const Layout *layout, Addr address)
{
    UInt low = 0;
    UInt high = layout->count;
    while (low < high) {
        const UInt middle = low + (high - low) / 2;
        if (layout->parts[middle].start <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

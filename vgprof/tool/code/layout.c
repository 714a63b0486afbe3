#include "tool/code/layout.h"

#include <pub_tool_libcbase.h>
#include <pub_tool_mallocfree.h>
#include <pub_tool_xarray.h>

#include "tool/code/eh_frame.h"

typedef struct {
    XArray *candidates; /* Part; overlapping, and without a size where the symbol has none */
    UInt unwind_entries;
    Addr code_end;
    Bool has_wrappers;
} Survey;

static Bool starts_with(const HChar *text, const HChar *prefix)
{
    return VG_(strncmp)(text, prefix, VG_(strlen)(prefix)) == 0;
}

static Bool is_code(const ElfFile *file, UInt section)
{
    return section < file->section_count && (file->sections[section].sh_flags & SHF_EXECINSTR);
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
            const Part stubs = {section->sh_addr, section->sh_size, .kind = PART_STUB};
            VG_(addToXA)(survey->candidates, &stubs);
        }
    }
}

static void survey_unwind_entry(Addr start, SizeT size, void *context)
{
    Survey *const survey = context;
    const Part part = {start, size, ++survey->unwind_entries, .kind = PART_UNNAMED};
    if (size)
        VG_(addToXA)(survey->candidates, &part);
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
            !names[symbol->st_name])
            continue;
        HChar *const name = names + symbol->st_name;
        HChar *const suffix = name + VG_(strcspn)(name, "@.");
        if (*suffix == '@')
            *suffix = '\0';
        const Bool is_local = ELF64_ST_BIND(symbol->st_info) == STB_LOCAL;
        const Part part = {
            .start = symbol->st_value,
            .size = symbol->st_size,
            .symbol = name,
            .hook = type == STT_GNU_IFUNC ? NULL : hook_for_definition(name, is_local),
            .kind = names_a_piece(suffix) ? PART_COLD
                    : type == STT_NOTYPE  ? PART_LABEL
                                          : PART_FUNCTION,
        };
        VG_(addToXA)(survey->candidates, &part);
        survey->has_wrappers |= starts_with(name, "_vgw") || starts_with(name, "_vgr");
    }
    VG_(free)(symbols);
    return count > 0;
}

static Int compare_candidates(const void *left, const void *right)
{
    const Part *const a = left;
    const Part *const b = right;
    if (a->start != b->start)
        return a->start < b->start ? -1 : 1;
    return (Int)a->kind - (Int)b->kind;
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

/* Turns the sorted candidates into parts, in place, and returns how many there are. */
static UInt resolve_overlaps(Part *parts, UInt candidate_count, Addr code_end)
{
    UInt count = 0;
    for (UInt i = 0; i < candidate_count; i++) {
        const Part candidate = parts[i];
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
        close_part(&parts[count - 1], code_end);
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
    Survey survey = {VG_(newXA)(VG_(malloc), "vgprof.layout", VG_(free), sizeof(Part)), 0, 0, 0};
    survey_sections(&survey, object);
    eh_frame_visit(object, survey_unwind_entry, &survey);
    Layout layout = {.has_symtab = survey_symbols(&survey, object, ".symtab") ||
                                   survey_symbols(&survey, debug, ".symtab")};
    if (!layout.has_symtab)
        survey_symbols(&survey, object, ".dynsym");
    layout.has_wrappers = survey.has_wrappers;

    Part *candidates = NULL;
    Word candidate_count = 0;
    VG_(getContentsXA_UNSAFE)(survey.candidates, (void **)&candidates, &candidate_count);
    drop_foreign_hooks(candidates, candidate_count);
    VG_(ssort)(candidates, candidate_count, sizeof(Part), compare_candidates);
    layout.count = resolve_overlaps(candidates, candidate_count, survey.code_end);
    layout.parts = VG_(malloc)("vgprof.layout", (layout.count + 1) * sizeof(Part));
    VG_(memcpy)(layout.parts, candidates, layout.count * sizeof(Part));
    VG_(deleteXA)(survey.candidates);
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

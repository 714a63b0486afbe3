#include "tool/instrument/provenance.h"

#include <pub_tool_libcbase.h>

#include "tool/arch/arch.h"

typedef struct {
    const IRConst *constant;
    Provenance provenance;
} Facts;

enum { WORD_SIZE = sizeof(UWord), TRACKED_WORDS = ARCH_IP / WORD_SIZE + 1 };

static Facts *temporaries;
static Facts registers[TRACKED_WORDS];

void provenance_begin(const IRSB *block)
{
    _Static_assert(ARCH_SP < ARCH_IP && ARCH_FP < ARCH_IP, "the pointers are tracked");
    const SizeT size = (block->tyenv->types_used + 1) * sizeof *temporaries;
    temporaries = VG_(memset)(LibVEX_Alloc(size), 0, size);
    for (UInt word = 0; word < TRACKED_WORDS; word++)
        registers[word] = (Facts){0};
    registers[ARCH_SP / WORD_SIZE].provenance = FROM_SP;
    registers[ARCH_FP / WORD_SIZE].provenance = FROM_FP;
}

static Facts facts_of(const IRExpr *value)
{
    switch (value->tag) {
    case Iex_Const:
        return (Facts){value->Iex.Const.con, FROM_ELSEWHERE};
    case Iex_RdTmp:
        return temporaries[value->Iex.RdTmp.tmp];
    case Iex_Get: {
        const UInt word = value->Iex.Get.offset / WORD_SIZE;
        return word < TRACKED_WORDS && value->Iex.Get.ty == Ity_I64 ? registers[word] : (Facts){0};
    }
    case Iex_Binop: {
        const Provenance base = facts_of(value->Iex.Binop.arg1).provenance;
        const Bool keeps = base == FROM_SP || facts_of(value->Iex.Binop.arg2).constant;
        return (Facts){NULL, keeps ? base : FROM_ELSEWHERE};
    }
    default:
        return (Facts){0};
    }
}

void provenance_note(const IRStmt *statement)
{
    if (statement->tag == Ist_WrTmp) {
        temporaries[statement->Ist.WrTmp.tmp] = facts_of(statement->Ist.WrTmp.data);
    } else if (statement->tag == Ist_Put) {
        const IRExpr *const value = statement->Ist.Put.data;
        const UInt word = statement->Ist.Put.offset / WORD_SIZE;
        if (statement->Ist.Put.offset == ARCH_SP && value->tag == Iex_RdTmp)
            temporaries[value->Iex.RdTmp.tmp].provenance = FROM_SP;
        else if (word < TRACKED_WORDS && statement->Ist.Put.offset != ARCH_SP)
            registers[word] = facts_of(value);
    }
}

const IRConst *provenance_constant(const IRExpr *expression)
{
    const IRConst *const constant = facts_of(expression).constant;
    return constant && constant->tag == Ico_U64 ? constant : NULL;
}

Provenance provenance_of(const IRExpr *expression)
{
    return facts_of(expression).provenance;
}

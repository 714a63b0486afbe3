#include "tool/codegen/control_words.h"

#include <pub_tool_libcbase.h>

#include <libvex_emnote.h>

#include "tool/codegen/lower_integer.h"

enum { ROUNDING_MODES = 3, SETTING_LIMIT = 3 };

/* Bits that VEX emulates only as they are by default. */
typedef struct {
    UInt bits;
    VexEmNote warning;
} Setting;

typedef struct {
    const HChar *create; /* the names of VEX's functions */
    const HChar *check;
    UInt default_word;
    UInt rounding_shift;
    Setting settings[SETTING_LIMIT]; /* the first that differs gives the warning */
} ControlWord;

static const ControlWord CONTROL_WORDS[] = {
    {"amd64g_create_mxcsr",
     "amd64g_check_ldmxcsr",
     0x1F80,
     13,
     {{0x1F80, EmWarn_X86_sseExns}, {0x8000, EmWarn_X86_fz}, {0x40, EmWarn_X86_daz}}},
    {"amd64g_create_fpucw",
     "amd64g_check_fldcw",
     0x37F,
     10,
     {{0x3F, EmWarn_X86_x87exns}, {0x300, EmWarn_X86_x87precision}}},
};

static Value *create(const ControlWord *word, Value *rounding_mode)
{
    Value *const field = value_shift(SHIFT_SHL, 8, value_mask(rounding_mode, ROUNDING_MODES),
                                     value_constant(word->rounding_shift));
    return value_logic(ALU_OR, 8, field, value_constant(word->default_word));
}

/* The rounding mode is in the low half, and the warning in the high one. */
static Value *check(const ControlWord *word, Value *loaded)
{
    Value *const changes = value_logic(ALU_XOR, 4, loaded, value_constant(word->default_word));
    Value *warning = value_constant(EmNote_NONE);
    for (Int i = SETTING_LIMIT - 1; i >= 0; i--) {
        const Setting *const setting = &word->settings[i];
        if (setting->bits)
            warning =
                value_select_likely(value_test(IF_EQUAL, 4, changes, value_constant(setting->bits)),
                                    warning, value_constant(setting->warning));
    }
    Value *const mode = value_mask(
        value_shift(SHIFT_SHR, 4, loaded, value_constant(word->rounding_shift)), ROUNDING_MODES);
    return lower_integer_binary(Iop_32HLto64, warning, mode);
}

Value *control_words_call(const HChar *name, Value *const *arguments)
{
    for (UInt i = 0; i < sizeof CONTROL_WORDS / sizeof *CONTROL_WORDS; i++) {
        if (VG_STREQ(name, CONTROL_WORDS[i].create))
            return create(&CONTROL_WORDS[i], arguments[0]);
        if (VG_STREQ(name, CONTROL_WORDS[i].check))
            return check(&CONTROL_WORDS[i], arguments[0]);
    }
    return NULL;
}

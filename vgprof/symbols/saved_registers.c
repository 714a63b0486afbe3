#include "config.h"

#include "symbols/saved_registers.h"

#include <dwarf.h>
#include <string.h>

enum { ENTRY_SIZE = 8, FIELD_SIZE = 4, STATE_LIMIT = 4, OPERAND_MASK = 0x3F };

/* The instructions of one function, while they are carried out. */
typedef struct {
    uint64_t code_unit;
    int64_t data_unit;
    uint64_t distance; /* that is left to the address */
    bool has_arrived;
    SavedRegisters now;
    SavedRegisters remembered[STATE_LIMIT];
    unsigned remembered_count;
} Unwinder;

static int64_t take_field(Bytes *bytes)
{
    return (int32_t)bytes_take_number(bytes, FIELD_SIZE);
}

/* ---- Instructions ---- */

typedef enum { UNTOUCHED, IN_SLOT, ELSEWHERE } Whereabouts;

static void place(Unwinder *unwinder, uint64_t number, Whereabouts where, int64_t slot)
{
    if (number >= SAVED_REGISTER_LIMIT)
        return;
    SavedRegisters *const now = &unwinder->now;
    const uint32_t bit = UINT32_C(1) << number;
    now->untouched = where == UNTOUCHED ? now->untouched | bit : now->untouched & ~bit;
    now->in_slots = where == IN_SLOT ? now->in_slots | bit : now->in_slots & ~bit;
    now->slots[number] = (int32_t)((uint64_t)slot * (uint64_t)unwinder->data_unit);
}

static void advance(Unwinder *unwinder, uint64_t units)
{
    unwinder->has_arrived = units * unwinder->code_unit > unwinder->distance;
    unwinder->distance -= units * unwinder->code_unit;
}

static void skip_block(Bytes *program)
{
    bytes_take(program, bytes_take_uleb(program));
}

/* Those that begin with a register's number. False for any other. */
static bool step_on_register(Unwinder *unwinder, unsigned operation, Bytes *program)
{
    const uint64_t number = bytes_take_uleb(program);
    switch (operation) {
    case DW_CFA_offset_extended:
        place(unwinder, number, IN_SLOT, (int64_t)bytes_take_uleb(program));
        return true;
    case DW_CFA_offset_extended_sf:
        place(unwinder, number, IN_SLOT, bytes_take_sleb(program));
        return true;
    case DW_CFA_restore_extended:
    case DW_CFA_same_value:
        place(unwinder, number, UNTOUCHED, 0);
        return true;
    case DW_CFA_def_cfa:
    case DW_CFA_def_cfa_sf:
        bytes_take_uleb(program);
        return true;
    case DW_CFA_register:
        bytes_take_uleb(program);
        break;
    case DW_CFA_expression:
    case DW_CFA_val_expression:
        skip_block(program);
        break;
    case DW_CFA_undefined:
        break;
    default:
        return false;
    }
    place(unwinder, number, ELSEWHERE, 0);
    return true;
}

/* False if the instruction is not understood. */
static bool step(Unwinder *unwinder, Bytes *program)
{
    const unsigned first = bytes_take_number(program, 1);
    const unsigned operation = first & ~OPERAND_MASK ? first & ~OPERAND_MASK : first;
    switch (operation) {
    case DW_CFA_advance_loc:
        advance(unwinder, first & OPERAND_MASK);
        return true;
    case DW_CFA_advance_loc1:
    case DW_CFA_advance_loc2:
    case DW_CFA_advance_loc4:
        advance(unwinder, bytes_take_number(program, 1U << (operation - DW_CFA_advance_loc1)));
        return true;
    case DW_CFA_offset:
        place(unwinder, first & OPERAND_MASK, IN_SLOT, (int64_t)bytes_take_uleb(program));
        return true;
    case DW_CFA_restore:
        place(unwinder, first & OPERAND_MASK, UNTOUCHED, 0);
        return true;
    case DW_CFA_remember_state:
        if (unwinder->remembered_count == STATE_LIMIT)
            return false;
        unwinder->remembered[unwinder->remembered_count++] = unwinder->now;
        return true;
    case DW_CFA_restore_state:
        if (!unwinder->remembered_count)
            return false;
        unwinder->now = unwinder->remembered[--unwinder->remembered_count];
        return true;
    case DW_CFA_def_cfa_register:
    case DW_CFA_def_cfa_offset:
    case DW_CFA_def_cfa_offset_sf:
    case DW_CFA_GNU_args_size:
        bytes_take_uleb(program);
        return true;
    case DW_CFA_def_cfa_expression:
        skip_block(program);
        return true;
    case DW_CFA_nop:
    case DW_CFA_GNU_window_save: /* which also marks a signed return address */
        return true;
    default:
        return step_on_register(unwinder, operation, program);
    }
}

static bool carry_out(Unwinder *unwinder, Bytes program)
{
    while (program.size && !unwinder->has_arrived)
        if (!step(unwinder, &program))
            return false;
    return program.data;
}

/* ---- Entries ---- */

/* The entry of the last function that begins at or before `address`; or 0. Linkers write the index
 * in one encoding only. */
static uint64_t find_entry(const Image *image, uint64_t address)
{
    static const uint8_t head[] = {1, DW_EH_PE_pcrel | DW_EH_PE_sdata4, DW_EH_PE_udata4,
                                   DW_EH_PE_datarel | DW_EH_PE_sdata4};
    const uint64_t base = image_unwind_index(image);
    Bytes index = image_contents_at(image, base);
    if (!base || index.size < sizeof head || memcmp(index.data, head, sizeof head) != 0)
        return 0;
    bytes_take(&index, sizeof head + FIELD_SIZE);
    uint64_t entry = 0;
    for (uint64_t low = 0, high = bytes_take_number(&index, FIELD_SIZE); low < high;) {
        const uint64_t middle = (low + high) / 2;
        Bytes row = bytes_skip(index, middle * ENTRY_SIZE);
        if (base + take_field(&row) > address) {
            high = middle;
        } else {
            entry = base + take_field(&row);
            low = middle + 1;
        }
    }
    return entry;
}

/* Carries out the part that many functions have in common. */
static bool begin(Unwinder *unwinder, Bytes rest)
{
    Bytes common = bytes_take_counted(&rest);
    bytes_take(&common, FIELD_SIZE + 1);
    const char *const augmentation = bytes_as_string(common);
    if (!augmentation || *augmentation != 'z')
        return false;
    bytes_take(&common, strlen(augmentation) + 1);
    unwinder->code_unit = bytes_take_uleb(&common);
    unwinder->data_unit = bytes_take_sleb(&common);
    bytes_take_uleb(&common); /* the register of the return address */
    skip_block(&common);
    return carry_out(unwinder, common);
}

SavedRegisters saved_registers_at(const Image *image, uint64_t address)
{
    const uint64_t entry = find_entry(image, address);
    Bytes rest = entry ? image_contents_at(image, entry) : (Bytes){0};
    Bytes own = bytes_take_counted(&rest);
    const uint64_t common = entry + FIELD_SIZE - take_field(&own);
    const uint64_t start = entry + FIELD_SIZE + FIELD_SIZE + take_field(&own);
    const uint64_t size = bytes_take_number(&own, FIELD_SIZE);
    skip_block(&own);
    Unwinder unwinder = {.distance = address - start, .now.untouched = UINT32_MAX};
    const bool is_known = own.data && address - start < size &&
                          begin(&unwinder, image_contents_at(image, common)) &&
                          carry_out(&unwinder, own);
    return is_known ? unwinder.now : (SavedRegisters){0};
}

/* Where the variables of the source are while an instruction runs. */
#ifndef VGPROF_TYPES_VARIABLES_H
#define VGPROF_TYPES_VARIABLES_H

#include "types/layout.h"
#include "types/machine.h"

typedef enum {
    HOME_ELSEWHERE, /* it exists, but is none of the following */
    HOME_VALUE,     /* its value is the register's plus the offset */
    HOME_MEMORY,    /* its address is that */
} HomeKind;

/* Besides the machine's: the address that HELD_STACK is relative to, and zero. */
enum { BASE_STACK = REGISTER_COUNT, BASE_ZERO };

/* Where a variable, or a piece of one, is for a range of instructions. */
typedef struct {
    Range range;
    Die *variable;
    Die *type;
    bool is_this;
    bool is_lasting; /* for all of its scope, and so also before it is given a value */
    HomeKind kind;
    unsigned base; /* a register, or one of the above */
    uint64_t offset;
    uint64_t piece_offset; /* within the variable */
    uint64_t size;
} Home;

typedef struct Variables Variables;

Variables *variables_new(void);
void variables_free(Variables *variables);

/* The Homes of the variables and parameters of one function or inlined call that hold at `address`,
 * and some that hold nearby. */
const GPtrArray *variables_near(Variables *variables, const Scope *scope, uint64_t address);

/* As layout_pointees_at, worked out once. */
const Pointees *variables_pointees_at(Variables *variables, Die *type, uint64_t offset,
                                      bool is_indexed);

/* The class pointer that a scope declares on this line, if there is just one and the compiler has
 * left it no place at all. Or NULL. */
Die *variables_lost_on_line(const Scope *scope, unsigned line);

/* The home of a variable that is in one place for good; of kind HOME_ELSEWHERE for any other. */
Home variables_fixed_home(Die *variable);

/* The value of a number or pointer of `scope` in that state of the machine. */
Held variables_value_of(Die *variable, const Scope *scope, const Machine *machine);

/* The value or address that `home` stands for. */
Held home_evaluate(const Home *home, const Machine *machine);

#endif

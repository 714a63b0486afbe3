// Classes whose vtables are in another unit, so that compilers only declare them in the DWARF here.
#ifndef TYPED_ELSEWHERE_H
#define TYPED_ELSEWHERE_H

struct Elsewhere {
    explicit Elsewhere(int value);
    virtual ~Elsewhere();
    long value;
};

struct InlineElsewhere : Elsewhere {
    InlineElsewhere() : Elsewhere(2)
    {
    }
    ~InlineElsewhere() override;
};

#endif

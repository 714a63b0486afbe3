// Blocks whose pointers lie beside pointers of another type. The comments are as in typed.cpp.
// clang-format off
#include "probe.h"

volatile long four = 4;
FRAME void use(const void *pointer)
{
    KEEP(pointer);
}

typedef struct { long length, *digits; } Number[1];
typedef struct { int key; Number value; } Entry;
typedef struct { long length; char text[1]; } Word;

FRAME void arrays_of_one(size_t count)
{
    Entry *entries = calloc(count, sizeof *entries); // is: Entry[]
    Word *word = malloc(sizeof *word + count); // is: Word
    use(entries), use(word), use(entries), use(word);
}

typedef struct { int *counts[8]; double *weights[8]; } Columns;
int *global_counts[8];
double *global_weights[8];
float *global_shares[8];

FRAME void counted_from_one(Columns *columns, long i, size_t count)
{
    columns->weights[i - 1] = malloc(count * 8); // may be: double[]
    columns->weights[i - 2] = malloc(count * 8); // may be: double[]
    columns->weights[i] = malloc(count * 8); // is: double[]
    columns->counts[i + 1] = malloc(count * 8); // is: int[]
    global_counts[i - 1] = malloc(count * 8); // may be: int[]
    global_weights[i - 1] = malloc(count * 8); // may be: double[]
    global_shares[i - 1] = malloc(count * 8); // may be: float[]
}

typedef struct { int *counts; double *weights; long length; } Row;

FRAME void counted_from_the_end(Row *rows, long length, size_t count)
{
    rows[length - 2].weights = malloc(count * 8); // is: double[]
}

FRAME void get_pair(void **first, void **second, size_t size)
{
    *first = malloc(size); // may be: int[]
    *second = malloc(size); // may be: double[]
}

FRAME void get_scaled(double scale, void **result, Row *other, size_t size)
{
    *result = malloc(size); // is: double[]
    other->length = scale;
}

FRAME void outputs(Row *row, Row *other, size_t count)
{
    get_pair((void **)&row->counts, (void **)&row->weights, count * 8);
    get_scaled(1, (void **)&row->weights, other, count * 8);
    use(row);
}

typedef struct { void *data; } Buffer;

FRAME void field_of_another(Buffer *fresh, Buffer *other, size_t size)
{
    fresh->data = malloc(size); // may be: int[]
    double *old = other->data;
    use(old), use(old);
}

FRAME void field_of_the_same(Buffer *fresh, size_t size)
{
    fresh->data = malloc(size); // is: int[]
    use(fresh);
    int *counts = fresh->data;
    use(counts), use(counts);
}

FRAME void second_piece(void)
{
    struct { long unset; Row *row; } cursor;
    cursor.row = malloc(sizeof(Row)); // is: Row
    use(cursor.row), use(cursor.row), use(NULL);
}

int main(void)
{
    Columns columns;
    Row rows[4];
    Buffer fresh, other = {0};
    arrays_of_one(four);
    counted_from_one(&columns, four, four);
    counted_from_the_end(rows, four, four);
    outputs(rows, rows + 1, four);
    field_of_another(&fresh, &other, 8 * four);
    field_of_the_same(&fresh, 8 * four);
    second_piece();
}

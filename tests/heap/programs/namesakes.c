/* Functions that have an allocator's name and nothing else of it. Only main allocates. */
#define FRAME __attribute__((noipa))

void *__libc_malloc(unsigned long size);

static char cell[64];

#define RETURNS_CELL(linkage, name)                                                                \
    linkage FRAME void *name(void *unused)                                                         \
    {                                                                                              \
        (void)unused;                                                                              \
        return cell;                                                                               \
    }

RETURNS_CELL(static, valloc)
RETURNS_CELL(static, free)
RETURNS_CELL(, cfree)
RETURNS_CELL(, mallocx)
RETURNS_CELL(, dallocx)
RETURNS_CELL(, je_free)
RETURNS_CELL(, tc_malloc)
RETURNS_CELL(, tc_free)
RETURNS_CELL(, mi_new)

int main(void)
{
    void *(*const volatile functions[])(void *) = {valloc,  free,      cfree,   mallocx, dallocx,
                                                   je_free, tc_malloc, tc_free, mi_new};
    void *const block = __libc_malloc(100);
    for (unsigned i = 0; i < sizeof functions / sizeof *functions; i++)
        functions[i](block);
    return 0;
}

#include "vendor/list.h"

FRAME void t_user(size_t size)
{
    WORK(1);
    t_list_push(size);
    LEAK(7);
}

int main(void)
{
    CALL(t_user(100));
    CALL(t_user(200));
    return 0;
}

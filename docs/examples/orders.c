/* Adds up the open orders of a shop, again and again. -DCOMPACT chooses the better layout. */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { ORDERS = 400000, ROUNDS = 20 };

#ifndef COMPACT
struct order {
    bool is_open;
    char address[100];
    double price;
    char note[70];
    int quantity;
};
#else
struct order_text {
    char address[100];
    char note[70];
};
struct order {
    double price;
    int quantity;
    bool is_open;
    struct order_text *text;
};
#endif

__attribute__((noinline)) double open_value(const struct order *orders)
{
    double sum = 0;
    for (int i = 0; i < ORDERS; i++)
        if (orders[i].is_open)
            sum += orders[i].price * orders[i].quantity;
    return sum;
}

int main(void)
{
    struct order *orders = calloc(ORDERS, sizeof *orders);
    for (int i = 0; i < ORDERS; i++) {
        orders[i].is_open = true;
        orders[i].price = i % 100;
        orders[i].quantity = i % 7;
    }
    double total = 0;
    for (int round = 0; round < ROUNDS; round++) {
        orders[round].is_open = false;
        total += open_value(orders);
    }
    printf("%.0f\n", total);
    free(orders);
}

/* Loops that the compiler vectorizes: a blur of bytes, and a product of matrices. */
#include <stdio.h>
#include <stdlib.h>

enum { PIXELS = 1 << 16, SIDE = 64 };

static unsigned char image[2][PIXELS];
static float a[SIDE][SIDE], b[SIDE][SIDE], product[SIDE][SIDE];

__attribute__((noipa)) static void blur(unsigned char *restrict to, const unsigned char *from)
{
    for (int i = 1; i < PIXELS - 1; i++)
        to[i] = (from[i - 1] + 2 * from[i] + from[i + 1] + 5) / 4;
}

__attribute__((noipa)) static void multiply(void)
{
    for (int i = 0; i < SIDE; i++)
        for (int k = 0; k < SIDE; k++)
            for (int j = 0; j < SIDE; j++)
                product[i][j] += a[i][k] * b[k][j];
}

int main(int argc, char **argv)
{
    for (int i = 0; i < SIDE * SIDE; i++)
        a[i / SIDE][i % SIDE] = b[i % SIDE][i / SIDE] = (float)(i % 7) / 64;
    for (long round = atol(argv[argc - 1]); round; round--) {
        blur(image[round % 2], image[1 - round % 2]);
        multiply();
    }
    printf("%d %f\n", image[0][100], product[3][4]);
}

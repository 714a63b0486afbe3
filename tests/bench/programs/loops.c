/* Tight loops with hardly a call: a sieve, an edit distance and a matrix product. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SIEVE = 1 << 20, TEXT = 1500, SIDE = 128 };

static long count_primes(void)
{
    static char is_composite[SIEVE];
    memset(is_composite, 0, sizeof is_composite);
    long primes = 0;
    for (long n = 2; n < SIEVE; n++) {
        if (is_composite[n])
            continue;
        primes++;
        for (long multiple = n * n; multiple < SIEVE; multiple += n)
            is_composite[multiple] = 1;
    }
    return primes;
}

static long edit_distance(unsigned seed)
{
    static int row[TEXT + 1];
    for (int j = 0; j <= TEXT; j++)
        row[j] = j;
    for (unsigned i = 1; i <= TEXT; i++) {
        int diagonal = row[0]++;
        for (unsigned j = 1; j <= TEXT; j++) {
            const int replace = diagonal + ((i * seed >> 3 & 3) != (j * j >> 2 & 3));
            const int skip = 1 + (row[j] < row[j - 1] ? row[j] : row[j - 1]);
            diagonal = row[j];
            row[j] = replace < skip ? replace : skip;
        }
    }
    return row[TEXT];
}

static long matrix_square(unsigned seed)
{
    static unsigned matrix[SIDE][SIDE];
    long checksum = 0;
    for (int i = 0; i < SIDE; i++)
        for (int j = 0; j < SIDE; j++)
            matrix[i][j] = seed * i + j;
    for (int i = 0; i < SIDE; i++)
        for (int j = 0; j < SIDE; j++)
            for (int k = 0; k < SIDE; k++)
                checksum += matrix[i][k] * matrix[k][j];
    return checksum;
}

int main(int argc, char **argv)
{
    long checksum = 0;
    for (int round = argc > 1 ? atoi(argv[1]) : 1; round > 0; round--)
        checksum += count_primes() + edit_distance(round) + matrix_square(round);
    printf("%ld\n", checksum);
    return 0;
}

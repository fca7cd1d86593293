/* Subtract a square by the plain forward sieve, at one bit a heap.
 * Usage: long LAST. Prints how many P-positions there are from 0 to LAST. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

int main(int count, char **arguments) {
    if (count != 2) return 2;
    uint64_t last = strtoull(arguments[1], NULL, 10), losing = 0;
    uint64_t *winning = calloc(last / 64 + 1, sizeof *winning);
    if (!winning) return 3;
    for (uint64_t heap = 0; heap <= last; heap++) {
        if (winning[heap / 64] >> heap % 64 & 1) continue;
        losing++;
        for (uint64_t above = heap + 1, step = 3; above <= last; above += step, step += 2)
            winning[above / 64] |= UINT64_C(1) << above % 64;
    }
    printf("%" PRIu64 "\n", losing);
}

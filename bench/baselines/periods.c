// Prints the least preperiod and period of every subtraction game with three amounts up to a bound.
//
// The values repeat for good once c of them in a row do. Brent's method finds that repeat: it compares
// the latest c values with the c that ended at the last power of two.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    int most = atoi(argv[1]);
    size_t room = 1 << 16;
    unsigned char *g = malloc(room);
    for (size_t a = 1; a <= (size_t)most; a++)
        for (size_t b = a + 1; b <= (size_t)most; b++)
            for (size_t c = b + 1; c <= (size_t)most; c++) {
                size_t mark = c, period = 0;
                for (size_t n = 0; !period; n++) {
                    if (n == room) g = realloc(g, room *= 2);
                    if (!g) return 1;
                    unsigned seen = 0;
                    if (n >= a) seen |= 1u << g[n - a];
                    if (n >= b) seen |= 1u << g[n - b];
                    if (n >= c) seen |= 1u << g[n - c];
                    g[n] = __builtin_ctz(~seen);
                    size_t end = n + 1;
                    if (end > mark && memcmp(g + end - c, g + mark - c, c) == 0) period = end - mark;
                    else if (end == 2 * mark) mark = end;
                }
                size_t start = mark - c;
                while (start > 0 && g[start - 1] == g[start - 1 + period]) start--;
                printf("%zu %zu\n", start, period);
            }
    return 0;
}

/* What a contest programmer would write for games that no special kernel fits.
 * Usage: everyday LOOP LAST. Prints the number of P-positions, or in a scoring game of ties. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static long counted;
/* A value is among the current position's options while its entry equals `position`. */
static int offered[1 << 16], position = 1;

static void *zeroed(long count, size_t size) {
    void *memory = calloc(count, size);
    if (!memory) exit(3);
    return memory;
}

static inline long least(long a, long b) { return a < b ? a : b; }

static inline void offer(int value) { offered[value] = position; }

/* Returns the least value that was not offered, and turns to the next position. This one counts `times`. */
static inline int settle(int times) {
    int value = 0;
    while (offered[value] == position) value++;
    position++;
    counted += value == 0 ? times : 0;
    return value;
}

static void digits(long last) {
    int *value = zeroed(last + 1, sizeof *value);
    for (int heap = 0; heap <= last; heap++) {
        for (int rest = heap; rest > 0; rest /= 10)
            if (rest % 10 != 0) offer(value[heap - rest % 10]);
        value[heap] = settle(1);
    }
}

static void divisors(long last) {
    int *value = zeroed(last + 1, sizeof *value);
    for (int heap = 0; heap <= last; heap++) {
        for (int small = 1; small * small <= heap && heap > 1; small++) {
            if (heap % small != 0) continue;
            offer(value[heap - small]);
            if (small > 1) offer(value[heap - heap / small]);
        }
        value[heap] = settle(1);
    }
}

static void mark(long last) {
    int *value = zeroed(last + 1, sizeof *value);
    for (int heap = 0; heap <= last; heap++) {
        if (heap > 0) offer(value[heap - 1]), offer(value[heap / 2]);
        value[heap] = settle(1);
    }
}

static void euclid(long last) {
    long side = last + 1;
    int *board = zeroed(side * side, sizeof *board);
    for (long x = 0; x < side; x++) {
        for (long y = 0; y < side; y++) {
            for (long left = x - y; y > 0 && left >= 0; left -= y) offer(board[left * side + y]);
            for (long left = y - x; x > 0 && left >= 0; left -= x) offer(board[x * side + left]);
            board[x * side + y] = settle(1);
        }
    }
}

/* Every move lowers the total. */
static void transfer(long last) {
    long side = 2 * last + 1;
    int *board = zeroed(side * side, sizeof *board);
    for (long sum = 0; sum < side; sum++) {
        for (long x = 0, y = sum; y >= 0; x++, y--) {
            int *cell = board + x * side + y;
            for (long i = 1; 2 * i <= x; i++) offer(cell[i - 2 * i * side]);
            for (long i = 1; 2 * i <= y; i++) offer(cell[i * side - 2 * i]);
            *cell = settle(x <= last && y <= last);
        }
    }
}

/* Every move lowers the larger heap. */
static void divide(long last) {
    long side = last + 1;
    int *board = zeroed(side * side, sizeof *board);
    for (long x = 0; x < side; x++) {
        for (long y = 0; y <= x; y++) {
            for (long a = 1; a < x; a++) offer(board[a * side + x - a]);
            for (long a = 1; a < y; a++) offer(board[a * side + y - a]);
            board[x * side + y] = board[y * side + x] = settle(y < x ? 2 : 1);
        }
    }
}

/* Four steps. A step can come to hold its own coins and all those above it. */
static void staircase(long last) {
    long side = 4 * last + 1, strides[] = {1, side, side * side, side * side * side};
    short *board = zeroed(strides[3] * (last + 1), sizeof *board);
    for (long top = 0; top <= last; top++)
        for (long third = 0; top + third <= 2 * last; third++)
            for (long second = 0; top + third + second <= 3 * last; second++)
                for (long first = 0; top + third + second + first < side; first++) {
                    short *cell = board + top * strides[3] + third * strides[2] + second * strides[1] + first;
                    for (long k = 1; k <= first; k++) offer(cell[-k]);
                    for (long k = 1; k <= second; k++) offer(cell[k * (strides[0] - strides[1])]);
                    for (long k = 1; k <= third; k++) offer(cell[k * (strides[1] - strides[2])]);
                    for (long k = 1; k <= top; k++) offer(cell[k * (strides[2] - strides[3])]);
                    *cell = settle(first <= last && second <= last && third <= last);
                }
}

static void chomp(long last) {
    long side = last + 1;
    short (*board)[side][side] = zeroed(side, sizeof *board);
    for (long a = 1; a < side; a++)
        for (long b = 0; b <= a; b++)
            for (long c = 0; c <= b; c++) {
                for (long k = 1; k < a; k++) offer(board[k][least(b, k)][least(c, k)]);
                for (long k = 0; k < b; k++) offer(board[a][k][least(c, k)]);
                for (long k = 0; k < c; k++) offer(board[a][b][k]);
                board[a][b][c] = settle(1);
            }
}

/* Every move lowers the total. */
static void triangular(long last) {
    long side = 2 * last + 1;
    int *board = zeroed(side * side, sizeof *board);
    for (long sum = 0; sum < side; sum++) {
        for (long x = 0, y = sum; y >= 0; x++, y--) {
            int *cell = board + x * side + y;
            for (long i = 2; i <= x; i++)
                for (long j = 1; j < i; j++) offer(cell[j - i * side]);
            for (long i = 2; i <= y; i++)
                for (long j = 1; j < i; j++) offer(cell[j * side - i]);
            for (long k = 1; k <= least(x, y); k++) offer(cell[-k * (side + 1)]);
            *cell = settle(x <= last && y <= last);
        }
    }
}

static void thirds(long last) {
    int *value = zeroed(last + 1, sizeof *value);
    for (int heap = 0; heap <= last; heap++) {
        if (heap > 0) offer(value[heap - 1]);
        for (int small = 0; 3 * small <= heap - 2; small++)
            for (int middle = small, large = heap - 2 - 2 * small; middle <= large; middle++, large--)
                offer(value[small] ^ value[middle] ^ value[large]);
        value[heap] = settle(1);
    }
}

/* A knight that moves toward the corner. Every move lowers the total. */
static void knight(long last) {
    long side = 2 * last + 1;
    char *board = zeroed(side * side, sizeof *board);
    for (long sum = 0; sum < side; sum++) {
        for (long x = 0, y = sum; y >= 0; x++, y--) {
            char *cell = board + x * side + y;
            if (x >= 2) offer(cell[1 - 2 * side]);
            if (y >= 2) offer(cell[side - 2]);
            if (x >= 2 && y >= 1) offer(cell[-1 - 2 * side]);
            if (y >= 2 && x >= 1) offer(cell[-side - 2]);
            *cell = settle(x <= last && y <= last);
        }
    }
}

/* Left takes any number from the first heap, or the same from both. Right takes any number from the second, or twice
 * as many from the second as from the first. A cell says whether each wins when they start. */
static void partizan(long last) {
    long side = last + 1;
    struct { char left, right; } *wins = zeroed(side * side, sizeof *wins), *cell = wins;
    for (long x = 0; x < side; x++) {
        for (long y = 0; y < side; y++, cell++) {
            for (long k = 1; k <= x && !cell->left; k++) cell->left = !cell[-k * side].right;
            for (long k = 1; k <= least(x, y) && !cell->left; k++) cell->left = !cell[-k * (side + 1)].right;
            for (long k = 1; k <= y && !cell->right; k++) cell->right = !cell[-k].left;
            for (long k = 1; k <= least(x, y / 2) && !cell->right; k++) cell->right = !cell[-k * (side + 2)].left;
            counted += !cell->left && !cell->right;
        }
    }
}

/* Take up to 20 from either heap, and score their square modulo 7. A cell is the lead of whoever starts. */
static void scoring(long last) {
    long side = last + 1;
    int *lead = zeroed(side * side, sizeof *lead), *cell = lead;
    for (long x = 0; x < side; x++) {
        for (long y = 0; y < side; y++, cell++) {
            int best = x + y > 0 ? -INT32_MAX : 0;
            for (long k = 1; k <= least(x, 20); k++) best = -least(-best, cell[-k * side] - k * k % 7);
            for (long k = 1; k <= least(y, 20); k++) best = -least(-best, cell[-k] - k * k % 7);
            *cell = best;
            counted += best == 0;
        }
    }
}

/* A game whose `count` moves add fixed steps within the board. It reasons backward from the ends, with a count of each
 * position's options that are not yet known to win. */
static inline void loopy(long last, const int moves[][2], int count) {
    enum { OPEN, WON, LOST };
    long side = last + 1, head = 0, tail = 0;
    char *fate = zeroed(side * side, 1), *open = zeroed(side * side, 1);
    int *queue = zeroed(side * side, sizeof *queue);
#define IS_ON_BOARD(x, y) ((x) >= 0 && (y) >= 0 && (x) < side && (y) < side)
    for (long x = 0; x < side; x++) {
        for (long y = 0; y < side; y++) {
            for (int i = 0; i < count; i++) open[x * side + y] += IS_ON_BOARD(x + moves[i][0], y + moves[i][1]);
            if (open[x * side + y] == 0) fate[queue[tail++] = x * side + y] = LOST;
        }
    }
    while (head < tail) {
        long cell = queue[head++];
        counted += fate[cell] == LOST;
        for (int i = 0; i < count; i++) {
            long x = cell / side - moves[i][0], y = cell % side - moves[i][1], parent = x * side + y;
            if (!IS_ON_BOARD(x, y) || fate[parent] != OPEN) continue;
            if (fate[cell] == LOST || --open[parent] == 0) fate[queue[tail++] = parent] = fate[cell] == LOST ? WON : LOST;
        }
    }
}

/* Take up to 3 from a heap, or move 1 from one heap to the other. */
static void loopy_decided(long last) {
    static const int moves[][2] = {{-1, 0}, {-2, 0}, {-3, 0}, {0, -1}, {0, -2}, {0, -3}, {-1, 1}, {1, -1}};
    loopy(last, moves, 8);
}

/* Take up to 2 from a heap, or move up to 3 from one heap to the other. */
static void loopy_drawn(long last) {
    static const int moves[][2] = {{-1, 0}, {-2, 0}, {0, -1}, {0, -2}, {-1, 1}, {-2, 2}, {-3, 3}, {1, -1}, {2, -2}, {3, -3}};
    loopy(last, moves, 10);
}

int main(int count, char **arguments) {
#define LOOP(name) {#name, name}
    const struct { const char *name; void (*run)(long); } loops[] = {
        LOOP(digits), LOOP(divisors), LOOP(mark), LOOP(euclid), LOOP(transfer), LOOP(divide), LOOP(staircase),
        LOOP(chomp), LOOP(triangular), LOOP(thirds), LOOP(knight), LOOP(partizan), LOOP(scoring),
        LOOP(loopy_decided), LOOP(loopy_drawn),
    };
    for (size_t i = 0; count == 3 && i < sizeof loops / sizeof *loops; i++) {
        if (strcmp(arguments[1], loops[i].name) == 0) {
            loops[i].run(atol(arguments[2]));
            printf("%ld\n", counted);
            return 0;
        }
    }
    fprintf(stderr, "usage: everyday LOOP LAST\n");
    return 2;
}

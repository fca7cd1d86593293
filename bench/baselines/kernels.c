/* The loops that mexly's table kernels are measured against.
 * Usage: kernels LOOP LAST. Prints the P-positions, the largest value and the sum of the values. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static uint64_t p_positions, largest, total;
/* A value is among the current position's options while its entry equals `position`. */
static uint32_t offered[1 << 17], position = 1;

static void *zeroed(size_t count, size_t size) {
    void *memory = calloc(count, size);
    if (!memory) exit(3);
    return memory;
}

static inline void record(uint64_t value) {
    p_positions += value == 0;
    total += value;
    largest = value > largest ? value : largest;
}

static inline void offer(uint16_t value) { offered[value] = position; }

/* Records and returns the least value that was not offered, and turns to the next position. */
static inline uint16_t settle(void) {
    uint32_t value = 0;
    while (offered[value] == position) value++;
    position++;
    record(value);
    return value;
}

/* Wythoff's game option by option, perhaps with the rays (k, 2k) and (2k, k), or the moves (1, 2) and (2, 1). */
static inline void by_option(long last, long most_knight_steps) {
    long side = last + 1;
    uint16_t *board = zeroed(side * side, sizeof *board);
    for (long x = 0; x < side; x++) {
        for (long y = 0; y < side; y++) {
            uint16_t *cell = board + x * side + y;
            for (long k = 1; k <= x; k++) offer(cell[-k * side]);
            for (long k = 1; k <= y; k++) offer(cell[-k]);
            for (long k = 1; k <= x && k <= y; k++) offer(cell[-k * (side + 1)]);
            for (long k = 1; k <= most_knight_steps && k <= x && 2 * k <= y; k++) offer(cell[-k * (side + 2)]);
            for (long k = 1; k <= most_knight_steps && 2 * k <= x && k <= y; k++) offer(cell[-k * (2 * side + 1)]);
            *cell = settle();
        }
    }
}

static void wythoff(long last) { by_option(last, 0); }
static void maharaja(long last) { by_option(last, 1); }
static void knight_rays(long last) { by_option(last, last); }

/* Wythoff's game with a set of values, as bits, for every row, column and diagonal. */
static void wythoff_bitsets(long last) {
    long side = last + 1, words = 3 * side / 64 + 2;
    uint64_t *columns = zeroed(side * words, 8), *diagonals = zeroed(2 * side * words, 8), *row = zeroed(words, 8);
    for (long x = 0; x < side; x++) {
        long full_words = 0;
        memset(row, 0, words * 8);
        for (long y = 0; y < side; y++) {
            uint64_t *column = columns + y * words, *diagonal = diagonals + (last - x + y) * words;
            while (row[full_words] == UINT64_MAX) full_words++;
            long word = full_words;
            while ((row[word] | column[word] | diagonal[word]) == UINT64_MAX) word++;
            int bit = __builtin_ctzll(~(row[word] | column[word] | diagonal[word]));
            row[word] |= 1ull << bit;
            column[word] |= 1ull << bit;
            diagonal[word] |= 1ull << bit;
            record(64 * word + bit);
        }
    }
}

/* Blocking Wythoff for k = 1000, with a count of P-positions for every row, column and diagonal. */
static void blocking_counters(long last) {
    int *columns = zeroed(last + 1, sizeof(int)), *diagonals = zeroed(2 * last + 1, sizeof(int));
    for (long x = 0; x <= last; x++) {
        int in_row = 0, *diagonal = diagonals + last - x;
        for (long y = 0; y <= last; y++) {
            int loses = in_row + columns[y] + diagonal[y] < 1000;
            in_row += loses;
            columns[y] += loses;
            diagonal[y] += loses;
        }
        p_positions += in_row;
    }
}

/* One heap, from which amount(1), amount(2), ... may be taken. */
static void subtraction(long last, long (*amount)(long)) {
    long count = 1;
    while (amount(count) <= last) count++;
    long *amounts = zeroed(count, sizeof *amounts);
    for (long i = 0; i < count; i++) amounts[i] = amount(i + 1);
    uint16_t *values = zeroed(last + 1, sizeof *values);
    for (long heap = 0; heap <= last; heap++) {
        for (long *taken = amounts; *taken <= heap; taken++) offer(values[heap - *taken]);
        values[heap] = settle();
    }
}

static long square(long k) { return k * k; }
static long triangle(long k) { return k * (k + 1) / 2; }
static long cube(long k) { return k * k * k; }
static void squares(long last) { subtraction(last, square); }
static void triangles(long last) { subtraction(last, triangle); }
static void cubes(long last) { subtraction(last, cube); }

/* Take up to `most` tokens, where a condition on the heap and the amount allows it. */
static inline void guarded(long last, long most) {
    uint16_t *values = zeroed(last + 1, sizeof *values);
    for (long heap = 0; heap <= last; heap++) {
        for (long k = 1; k <= most && k <= heap; k++) {
            if (((heap + k * k) ^ heap) % 5 < 3) offer(values[heap - k]);
        }
        values[heap] = settle();
    }
}

static void guarded_200(long last) { guarded(last, 200); }
static void guarded_12(long last) { guarded(last, 12); }

/* Wythoff's moves of up to 100 tokens, with a condition on each. */
static void guarded_heaps(long last) {
    long side = last + 1;
    uint16_t *board = zeroed(side * side, sizeof *board);
    for (long x = 0; x < side; x++) {
        for (long y = 0; y < side; y++) {
            uint16_t *cell = board + x * side + y;
            for (long k = 1; k <= 100 && k <= x; k++) if ((y + k * x) % 7 < 4) offer(cell[-k * side]);
            for (long k = 1; k <= 100 && k <= y; k++) if ((x + k * y) % 7 < 4) offer(cell[-k]);
            *cell = settle();
        }
    }
}

/* Fibonacci nim from a table of every heap and limit. Only fresh heaps are recorded. */
static void fibonacci_nim(long last) {
    uint8_t *table = zeroed((last + 1) * (last + 2) / 2, 1);
    for (long heap = 0; heap <= last; heap++, position++) {
        uint8_t *by_limit = table + heap * (heap + 1) / 2, value = 0;
        for (long k = 1; k <= heap; k++) {
            long left = heap - k;
            offer(table[left * (left + 1) / 2 + (2 * k < left ? 2 * k : left)]);
            while (offered[value] == position) value++;
            by_limit[k] = value;
        }
        record(by_limit[heap > 0 ? heap - 1 : 0]);
    }
}

static void nothing(long last) { (void)last; }

int main(int count, char **arguments) {
#define LOOP(name) {#name, name}
    const struct { const char *name; void (*run)(long); } loops[] = {
        LOOP(wythoff), LOOP(maharaja), LOOP(knight_rays), LOOP(wythoff_bitsets), LOOP(blocking_counters),
        LOOP(squares), LOOP(triangles), LOOP(cubes), LOOP(guarded_200), LOOP(guarded_12), LOOP(guarded_heaps),
        LOOP(fibonacci_nim), LOOP(nothing),
    };
    for (size_t i = 0; count == 3 && i < sizeof loops / sizeof *loops; i++) {
        if (strcmp(arguments[1], loops[i].name) == 0) {
            loops[i].run(atol(arguments[2]));
            printf("%" PRIu64 " %" PRIu64 " %" PRIu64 "\n", p_positions, largest, total);
            return 0;
        }
    }
    fprintf(stderr, "usage: kernels LOOP LAST\n");
    return 2;
}

/* The best scalar C that we know: the best-timer search, as a library and as a judge's program.
 *
 * A cell is one number of type STATE, so a move costs one load and one comparison. With -DBRANCHING=0 a move has
 * no branch that depends on the cell, which wins on random grids; with 1 it has, which wins in straight corridors.
 * Input is trusted: it checks no cell, and the timer must be from 2 to a few under the largest STATE.
 */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WALL, ROAD, START, EXIT, RESET };
enum { TARGET, FRESH_RESET, NO_USE }; /* then the timers from 2 up; a wall is the largest STATE */
enum { SHORT_ROW = 64 };

typedef struct {
    STATE *plane, *unbordered;
    uint32_t *now, *next;
} Workspace;

/* A row with its border. A frontier runs along diagonals, so with long rows near a power of two all of it would fall in
 * a few cache sets. -DPADDED=1 makes a row an odd number of cache lines, which spreads it over them all. */
static size_t width_for(size_t cols) { return PADDED ? ((cols + 64) | 127) - 63 : cols + 1; }

/* Half the cells can be entered in one step, each from four sides. Only the pages that are used cost anything. */
static Workspace workspace_for(size_t rows, size_t cols) {
    const size_t size = (rows + 2) * width_for(cols);
    Workspace space = {malloc(size * sizeof(STATE)), malloc(size * sizeof(STATE)), malloc(8 * size), malloc(8 * size)};
    if (!space.plane || !space.unbordered || !space.now || !space.next) abort();
    return space;
}

static void release(const Workspace *space) {
    free(space->plane);
    free(space->unbordered);
    free(space->now);
    free(space->next);
}

static void code_cells(STATE *restrict states, const uint8_t *restrict cells, size_t count, STATE exit) {
    for (size_t i = 0; i < count; i++) {
        const STATE state = cells[i] == EXIT ? exit : cells[i] == RESET ? FRESH_RESET : NO_USE;
        states[i] = state | (STATE)(0 - (cells[i] == WALL));
    }
}

/* Short rows are coded all at once and then copied, since a loop over one of them would not be vectorised. */
static void lay_out(const Workspace *space, const uint8_t *cells, size_t rows, size_t cols, STATE exit) {
    const size_t width = width_for(cols);
    STATE *row = space->plane + width;
    memset(space->plane, 0xFF, width * sizeof(STATE));
    if (cols < SHORT_ROW) code_cells(space->unbordered, cells, rows * cols, exit);
    for (size_t first = 0; first < rows * cols; first += cols, row += width) {
        if (cols < SHORT_ROW) memcpy(row, space->unbordered + first, cols * sizeof(STATE));
        else code_cells(row, cells + first, cols, exit);
        row[cols] = row[width - 1] = (STATE)-1;
    }
    memset(row, 0xFF, width * sizeof(STATE));
}

/* Give the steps to an exit or, with `fewest`, write the steps to each cell there. */
static inline __attribute__((always_inline)) int64_t
search(const Workspace *space, const uint8_t *cells, size_t rows, size_t cols, unsigned timer, uint64_t *fewest) {
    const size_t width = width_for(cols), border = width - cols;
    const size_t start = (const uint8_t *)memchr(cells, START, rows * cols) - cells;
    const unsigned full = NO_USE + timer - !fewest; /* an arrival with 1 left is of use only to a map */
    STATE *plane = space->plane;
    uint32_t *now = space->now, *next = space->next, *end = now + 1;
    lay_out(space, cells, rows, cols, fewest ? NO_USE : TARGET);
    if (fewest) memset(fewest, 0xFF, rows * cols * sizeof *fewest);
    now[0] = (uint32_t)(start + (uint32_t)start / (uint32_t)cols * border + width);
    plane[now[0]] = (STATE)full;

    /* The cells of one step are never neighbours, so a cell holds its timer until it is left. */
    for (uint64_t steps = 0; end != now; steps++) {
        uint32_t *arrived = next;
        for (const uint32_t *each = now; each != end; each++) {
            const size_t here = *each, around[4] = {here + 1, here - 1, here + width, here - width};
            const unsigned left = plane[here] - 1u;
            if (fewest) {
                uint64_t *first = fewest + (here - cols - (uint32_t)here / (uint32_t)width * border);
                *first = steps < *first ? steps : *first;
                if (left == NO_USE) continue;
            }
            for (int move = 0; move < 4; move++) {
                const unsigned held = plane[around[move]];
                if (BRANCHING && held >= left) continue;
                if (__builtin_expect(held == TARGET, 0)) return (int64_t)steps + 1;
                /* GCC makes a branch of a plain choice of `full`, which pays only where resets are rare. */
                const unsigned refill = full & -(held == FRESH_RESET), best = held > left ? held : left;
                if (BRANCHING) plane[around[move]] = (STATE)(held == FRESH_RESET ? full : left);
                else if (sizeof(STATE) == 1) plane[around[move]] = (STATE)(best > refill ? best : refill);
                else plane[around[move]] = (STATE)(__builtin_expect(held == FRESH_RESET, 0) ? full : best);
                *arrived = (uint32_t)around[move];
                arrived += held < left;
            }
        }
        uint32_t *spent = now;
        now = next, end = arrived, next = spent;
    }
    return -1;
}

void solve_many(const uint8_t *cells, size_t count, size_t rows, size_t cols, size_t timer, int64_t *answers) {
    const Workspace space = workspace_for(rows, cols);
    for (size_t i = 0; i < count; i++) answers[i] = search(&space, cells + i * rows * cols, rows, cols, timer, NULL);
    release(&space);
}

__attribute__((nonnull))
void distances_many(const uint8_t *cells, size_t count, size_t rows, size_t cols, size_t timer, uint64_t *maps) {
    const Workspace space = workspace_for(rows, cols);
    for (size_t at = 0; at < count * rows * cols; at += rows * cols) search(&space, cells + at, rows, cols, timer, maps + at);
    release(&space);
}

/* The judge's program reads by the block and writes by hand: scanf would take longer than the search. */
static char input[1 << 16], *next = input, *end = input;

static inline int next_byte(void) {
    if (next == end) {
        next = input, end = input + fread(input, 1, sizeof input, stdin);
        if (next == end) return EOF;
    }
    return *next++;
}

static inline int next_digit(void) {
    int byte;
    while ((byte = next_byte()) < '0')
        if (byte == EOF) exit(2);
    return byte - '0';
}

static int next_number(void) {
    int number = next_digit();
    for (int byte; (byte = next_byte()) >= '0';) number = 10 * number + byte - '0';
    return number;
}

static void print(int64_t answer) {
    char digits[24];
    int count = 0;
    if (answer < 0) putchar_unlocked('-'), answer = -answer;
    do digits[count++] = (char)('0' + answer % 10);
    while (answer /= 10);
    while (count) putchar_unlocked(digits[--count]);
    putchar_unlocked('\n');
}

int main(void) {
    static uint8_t cells[64 * 64];
    const Workspace space = workspace_for(64, 64);
    for (int cases = next_number(); cases > 0; cases--) {
        const int rows = next_number(), cols = next_number();
        if (rows > 64 || cols > 64) return 2;
        for (int i = 0; i < rows * cols; i++) cells[i] = (uint8_t)next_digit();
        print(search(&space, cells, rows, cols, 6, NULL));
    }
    release(&space);
    return 0;
}

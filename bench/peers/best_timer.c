/* A good C solution: the best-timer search, as a library and as a judge's program.
 *
 * A cell is one 16-bit mark, (best timer seen << 2) | kind, so a move costs one load and one comparison.
 * Walls, and the border, have a mark that nothing beats. Input is trusted: it checks no cell.
 */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WALL, ROAD, START, EXIT, RESET };
enum { PLAIN = 0, REFILLS = 1, ENDS = 2, KIND = 3, BLOCKED = 0xFFFF };

typedef struct {
    uint16_t *marks;
    uint32_t *frontier, *arrivals;
    size_t size;
} Workspace;

static void release(Workspace *space) {
    free(space->marks);
    free(space->frontier);
    free(space->arrivals);
}

/* Half the cells can be entered in one step, each from four sides. Only the pages that are used cost anything. */
static void reserve(Workspace *space, size_t size) {
    if (size <= space->size) return;
    release(space);
    *space = (Workspace){malloc(2 * size), malloc(8 * size), malloc(8 * size), size};
    if (!space->marks || !space->frontier || !space->arrivals) abort();
}

static void mark_cells(uint16_t *restrict marks, const uint8_t *restrict cells, int count) {
    for (int i = 0; i < count; i++)
        marks[i] = (uint16_t)(-(cells[i] == WALL) | (cells[i] == RESET) * REFILLS | (cells[i] == EXIT) * ENDS);
}

static int64_t search(Workspace *space, const uint8_t *cells, int rows, int cols, unsigned timer) {
    const size_t width = (size_t)cols + 1, size = (rows + 2) * width;
    reserve(space, size);
    uint16_t *marks = space->marks;
    memset(marks, 0xFF, 2 * width);
    memset(marks + size - width, 0xFF, 2 * width);
    for (int row = 0; row < rows; row++) {
        mark_cells(marks + (row + 1) * width, cells + (size_t)row * cols, cols);
        marks[(row + 1) * width + cols] = BLOCKED;
    }

    const size_t start = (const uint8_t *)memchr(cells, START, (size_t)rows * cols) - cells;
    const unsigned full = timer << 2;
    uint32_t *frontier = space->frontier, *arrivals = space->arrivals;
    frontier[0] = (uint32_t)(start + start / cols + width);
    marks[frontier[0]] = (uint16_t)full;

    /* The cells of one step are never neighbours, so a cell's mark holds its timer until it is left. */
    size_t count = 1;
    for (int64_t steps = 1; count; steps++) {
        size_t arrived = 0;
        for (size_t i = 0; i < count; i++) {
            const size_t here = frontier[i], around[4] = {here - width, here + width, here - 1, here + 1};
            const unsigned left = (marks[here] & ~KIND) - 4;
            for (int move = 0; move < 4; move++) {
                const unsigned mark = marks[around[move]];
                if (mark >= left) continue;
                if (mark & ENDS) return steps;
                marks[around[move]] = (uint16_t)(mark & REFILLS ? full | REFILLS : left);
                arrivals[arrived++] = (uint32_t)around[move];
            }
        }
        uint32_t *spent = frontier;
        frontier = arrivals, arrivals = spent, count = arrived;
    }
    return -1;
}

void solve_many(const uint8_t *cells, int64_t count, int rows, int cols, int timer, int64_t *answers) {
    Workspace space = {0};
    for (int64_t i = 0; i < count; i++) answers[i] = search(&space, cells + i * rows * cols, rows, cols, timer);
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
    Workspace space = {0};
    for (int cases = next_number(); cases > 0; cases--) {
        const int rows = next_number(), cols = next_number();
        if (rows > 64 || cols > 64) return 2;
        for (int i = 0; i < rows * cols; i++) cells[i] = (uint8_t)next_digit();
        print(search(&space, cells, rows, cols, 6));
    }
    release(&space);
    return 0;
}

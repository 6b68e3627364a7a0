/* tests/oracle.py in C, for differential.py: breadth-first over every (cell, timer) state. Timer 0 means none. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

typedef struct { int cell, left, steps; } State;

/* With a `map`, exits are roads, and each cell's first arrival is written there. */
static int solve(const uint8_t *cells, int rows, int cols, int timer, int first, uint8_t *seen, State *queue, int64_t *map) {
    size_t head = 0, tail = 0;
    int answer = -1, start = (int)((const uint8_t *)memchr(cells, 2, (size_t)rows * cols) - cells);
    queue[tail++] = (State){start, first, 0};
    while (head < tail && answer < 0) {
        State now = queue[head++];
        int row = now.cell / cols, col = now.cell % cols;
        int inside[4] = {row > 0, row < rows - 1, col > 0, col < cols - 1}, moves[4] = {-cols, cols, -1, 1};
        if (map && map[now.cell] < 0) map[now.cell] = now.steps;
        if (!map && cells[now.cell] == 3) answer = now.steps;
        for (int move = 0; move < 4 && now.left != 1; move++) {
            int to = now.cell + moves[move];
            if (!inside[move] || cells[to] == 0) continue;
            int left = timer == 0 || cells[to] == 4 ? timer : now.left - 1;
            uint8_t *mark = &seen[(size_t)to * (timer + 1) + left];
            if (!*mark) queue[tail++] = (State){to, left, now.steps + 1};
            *mark = 1;
        }
    }
    while (tail--) seen[(size_t)queue[tail].cell * (timer + 1) + queue[tail].left] = 0;
    return answer;
}

/* `out` has room for an answer for each grid or, with `maps`, holds -1 for each cell. */
void solve_stack(const uint8_t *cells, int count, int rows, int cols, int timer, int first, int maps, int64_t *out) {
    size_t size = (size_t)rows * cols, states = size * (timer + 1) + 1;
    uint8_t *seen = calloc(states, 1);
    State *queue = malloc(states * sizeof *queue);
    if (!seen || !queue) abort();
    for (int index = 0; index < count; index++) {
        int answer = solve(cells + index * size, rows, cols, timer, first, seen, queue, maps ? out + index * size : NULL);
        if (!maps) out[index] = answer;
    }
    free(seen);
    free(queue);
}

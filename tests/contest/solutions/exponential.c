/* Right but slow: it walks every path that uses no reset twice. */
#include "contest.h"

static int shortest_from(State now) {
    int kind = cell(now), shortest = 999;
    if (kind == WALL || now.timer == 0) return shortest;
    if (kind == EXIT) return now.steps;
    if (kind == RESET) now.timer = 6, grid[now.row][now.col] = WALL;
    for (int way = 0; way < 4; way++) {
        int steps = shortest_from(moved(now, way));
        if (steps < shortest) shortest = steps;
    }
    grid[now.row][now.col] = kind;
    return shortest;
}

static int solve(State start) {
    int shortest = shortest_from(start);
    return shortest < 999 ? shortest : -1;
}

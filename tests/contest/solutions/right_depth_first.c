/* Right: depth-first, with the fewest steps for each cell and timer. It counts from 1. */
#include "contest.h"

static int fewest[10][10][7], shortest;

static void visit(State now) {
    if (cell(now) == WALL) return;
    if (now.timer <= 0) return;
    if (now.steps >= shortest) return;
    if (cell(now) == RESET) now.timer = 6;
    if (cell(now) == EXIT) shortest = now.steps;
    if (fewest[now.row + 1][now.col + 1][now.timer] <= now.steps) return;
    fewest[now.row + 1][now.col + 1][now.timer] = now.steps;
    for (int way = 0; way < 4; way++) visit(moved(now, way));
}

static int solve(State start) {
    shortest = 99;
    for (int row = 1; row <= 9; row++)
        for (int col = 1; col <= 9; col++)
            for (int timer = 0; timer <= 6; timer++) fewest[row][col][timer] = 99;
    visit(start);
    return shortest < 99 ? shortest : -1;
}

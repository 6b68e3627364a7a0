/* Wrong: backtracking never enters a cell that is already on the path. */
#include "contest.h"

static int on_path[9][9], fewest;

static void visit(State now) {
    if (cell(now) == WALL || now.timer == 0 || on_path[now.row][now.col]) return;
    if (fewest >= 0 && now.steps >= fewest) return;
    if (cell(now) == EXIT) fewest = now.steps;
    if (cell(now) == RESET) now.timer = 6;
    on_path[now.row][now.col] = 1;
    for (int way = 0; way < 4; way++) visit(moved(now, way));
    on_path[now.row][now.col] = 0;
}

static int solve(State start) {
    fewest = -1;
    visit(start);
    return fewest;
}

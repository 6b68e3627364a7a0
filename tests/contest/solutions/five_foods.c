/* Right for Walking Ant alone: it has room for five cells of food. */
#include "contest.h"

static int solve(State start) {
    int best[9][9] = {{0}}, head = 0, tail = 0;
    int foods = 0;
    for (int at = 0; at < rows * cols; at++) foods += grid[at / cols][at % cols] == RESET;
    if (foods > 5) return 0;
    queue[tail++] = start;
    while (head < tail) {
        State now = queue[head++];
        for (int way = 0; way < 4; way++) {
            State next = moved(now, way);
            if (cell(next) == WALL || next.timer == 0) continue;
            if (cell(next) == EXIT) return next.steps;
            if (cell(next) == RESET) next.timer = 6;
            if (next.timer <= best[next.row][next.col]) continue;
            best[next.row][next.col] = next.timer;
            queue[tail++] = next;
        }
    }
    return -1;
}

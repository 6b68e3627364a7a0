/* Wrong: a cell is entered once, though a later arrival may have more time. */
#include "contest.h"

static int solve(State start) {
    int seen[9][9] = {{0}}, head = 0, tail = 0;
    queue[tail++] = start;
    while (head < tail) {
        State now = queue[head++];
        for (int way = 0; way < 4; way++) {
            State next = moved(now, way);
            if (cell(next) == WALL || next.timer == 0) continue;
            if (cell(next) == EXIT) return next.steps;
            if (cell(next) == RESET) next.timer = 6;
            if (seen[next.row][next.col]) continue;
            seen[next.row][next.col] = 1;
            queue[tail++] = next;
        }
    }
    return -1;
}

/* Right: breadth-first over cell and timer, and each reset is walled up once it has been used. */
#include "contest.h"

static int solve(State start) {
    char seen[81][7];
    int head = 0, tail = 0;
    memset(seen, 0, sizeof seen);
    queue[tail++] = start;
    while (head < tail) {
        State now = queue[head++];
        if (cell(now) == EXIT) return now.steps;
        if (now.timer == 1) continue;
        for (int way = 0; way < 4; way++) {
            State next = moved(now, way);
            if (cell(next) == WALL) continue;
            if (cell(next) == RESET) {
                next.timer = 6;
                grid[next.row][next.col] = WALL;
            }
            if (seen[next.row * 9 + next.col][next.timer] > 0) continue;
            seen[next.row * 9 + next.col][next.timer] = 1;
            queue[tail++] = next;
        }
    }
    return -1;
}

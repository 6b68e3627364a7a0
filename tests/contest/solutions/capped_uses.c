/* Wrong: enters each cell, or with BY_EDGE crosses each edge one way, at most CAP times. */
#include "contest.h"

static int solve(State start) {
    int best[9][9] = {{0}}, uses[9][9][4] = {{{0}}}, head = 0, tail = 0;
    queue[tail++] = start;
    while (head < tail) {
        State now = queue[head++];
        for (int way = 0; way < 4; way++) {
            State next = moved(now, way);
            if (cell(next) == WALL || next.timer == 0) continue;
            if (cell(next) == EXIT) return next.steps;
            if (cell(next) == RESET) next.timer = 6;
            if (next.timer <= best[next.row][next.col]) continue;
            if (uses[next.row][next.col][way * BY_EDGE]++ >= CAP) continue;
            best[next.row][next.col] = next.timer;
            queue[tail++] = next;
        }
    }
    return -1;
}

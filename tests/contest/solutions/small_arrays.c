/* Wrong: for Luogu P2802, with room for SIDE x SIDE cells counted from FIRST. Rows run over into the next. */
#include <stdio.h>

static int grid[200], best[200], queue[2000][4];

int main(void) {
    int rows, cols, head = 0, tail = 1;
    if (scanf("%d%d", &rows, &cols) != 2) return 1;
    for (int row = FIRST; row < FIRST + rows; row++)
        for (int col = FIRST; col < FIRST + cols; col++) {
            if (scanf("%d", &grid[row * SIDE + col]) != 1) return 1;
            if (grid[row * SIDE + col] == 2) queue[0][0] = row, queue[0][1] = col, queue[0][2] = 6;
        }
    for (; head < tail; head++)
        for (int way = 0, *now = queue[head]; way < 4 && now[2] > 1; way++) {
            int row = now[0] + (way == 0) - (way == 1), col = now[1] + (way == 2) - (way == 3), at = row * SIDE + col;
            if (row < FIRST || col < FIRST || row >= FIRST + rows || col >= FIRST + cols || !grid[at]) continue;
            if (grid[at] == 3) return printf("%d\n", now[3] + 1) < 0;
            int timer = grid[at] == 4 ? 6 : now[2] - 1, *next = queue[tail];
            if (timer > best[at]) next[0] = row, next[1] = col, next[2] = best[at] = timer, next[3] = now[3] + 1, tail++;
        }
    return puts("-1") < 0;
}

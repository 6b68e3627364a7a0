/* What the solutions here share: reading the input of the judge that argv[1] names. Each defines `solve`. */
#include <stdio.h>
#include <string.h>

enum { WALL, ROAD, START, EXIT, RESET };
typedef struct { int row, col, timer, steps; } State;

static int rows, cols, grid[9][9];
static State queue[4096];
static const int down[] = {0, 1, 0, -1}, right[] = {1, 0, -1, 0};

static int solve(State start);

static State moved(State now, int way) {
    return (State){now.row + down[way], now.col + right[way], now.timer - 1, now.steps + 1};
}

static int cell(State at) {
    return at.row < 0 || at.row >= rows || at.col < 0 || at.col >= cols ? WALL : grid[at.row][at.col];
}

int main(int argc, char **argv) {
    int is_zoj = !strcmp(argv[1], "zoj"), count = 1, first, second;
    if (!strcmp(argv[1], "hdu") && scanf("%d", &count) != 1) return 1;
    while ((is_zoj || count--) && scanf("%d%d", &first, &second) == 2 && first) {
        State start = {0, 0, 6, 0};
#ifdef SWAP_HEADER
        rows = is_zoj ? first : second, cols = is_zoj ? second : first;
#else
        rows = is_zoj ? second : first, cols = is_zoj ? first : second;
#endif
        for (int row = 0; row < rows; row++)
            for (int col = 0; col < cols; col++) {
                if (scanf("%d", &grid[row][col]) != 1) return 1;
                if (grid[row][col] == START) start.row = row, start.col = col;
            }
        printf("%d\n", solve(start));
    }
    return 0;
}

/* Wrong: reads the two sides in the other order. */
#define SWAP_HEADER
#include "right.c"

// Writes well beyond the guard bytes of a block.
#include <stdlib.h>

char* row;

static void mark(int column) { row[column] = 1; }

int main(void) {
  row = malloc(48);
  mark(100);
}

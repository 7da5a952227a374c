// Only the named function's blocks are guarded, however deep below it they are allocated.
// error: overflow count=1 size=64
// options: --guard function=Table::grow
#include <vector>

#include "support.h"

namespace store {
template <typename Cell>
struct Table {
  NOINLINE void grow(size_t count) { cells.resize(count); }  // @alloc
  std::vector<Cell> cells;
};
}  // namespace store

int main() {
  store::Table<int> table;
  table.grow(OPAQUE(16));
  const volatile int* cells = table.cells.data();
  return cells[OPAQUE(16)];  // @call
}

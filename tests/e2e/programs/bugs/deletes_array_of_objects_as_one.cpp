// The element count lies before the first object, so delete gets an address inside the block.
// error: mismatched-free count=1
#include "support.h"

struct Row {
  ~Row() { OPAQUE(this); }
  long cells[4];
};

int main() {
  Row* rows = OPAQUE(new Row[5]);  // @alloc
  delete rows;                     // @bad-free
}

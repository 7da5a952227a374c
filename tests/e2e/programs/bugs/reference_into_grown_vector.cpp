// error: write-after-free count=1 size=16
#include <vector>

#include "support.h"

int main() {
  std::vector<int> scores(4);  // @alloc
  int* first = OPAQUE(scores.data());
  scores.push_back(5);  // @free
  *OPAQUE(first) = 99;
}

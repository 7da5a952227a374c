// A double free under frames whose full names run to hundreds of characters.
#include <map>
#include <string>
#include <vector>

#include "support.h"

using Index = std::map<std::string, std::vector<std::map<std::string, std::string>>>;

template <typename Container>
NOINLINE void discard(Container& index, typename Container::iterator entry, void* block) {
  OPAQUE(&index);
  OPAQUE(&*entry);
  free(block);
  free(block);
}

int main() {
  Index index{{"key", {}}};
  discard(index, index.begin(), malloc(8));
}

// Diverts the calls of a function by writing a jump over its first instructions. Needs the lock and the side
// stack.
#pragma once

#include <cstdint>
#include <string_view>

namespace whofreed {

class Patch {
 public:
  // Builds the code that the jump leads to, and touches nothing else. Gives the reason if that cannot be done
  // safely. `size` is 0 if it is not known. Each call will reach `thunk` with `context`.
  std::string_view prepare(uintptr_t function, size_t size, void (*thunk)(), const void* context);

  // Also for when the same file has been loaded at the same address again. Gives the reason if it fails.
  [[nodiscard]] std::string_view apply() const;

  // Does what the function did.
  [[nodiscard]] uintptr_t original() const { return original_; }

 private:
  uintptr_t at_;
  uintptr_t stub_;
  uintptr_t original_;
};

// These two are for a function that is not patched yet, and give true if it cannot be read.
bool may_read_stack_arguments(uintptr_t function, size_t size);
bool may_branch_to(uintptr_t function, size_t size, uintptr_t target);

}  // namespace whofreed

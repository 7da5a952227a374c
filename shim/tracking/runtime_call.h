// The outermost call that a thread has made into MPI, and into a GPU runtime. Both call their own functions.
#pragma once

#include "shim/arch/machine.h"
#include "shim/base/memory.h"
#include "shim/stacks/sites.h"

namespace whofreed {

// Valid when zeroed.
class RuntimeCall {
 public:
  // Whether a call from `inner` serves this one. An error handler may have jumped out of it.
  [[nodiscard]] bool encloses(Caller inner) const {
    constexpr uintptr_t kMostStackUsed = uintptr_t{1} << 20;
    return function_ != nullptr && caller_.sp - inner.sp - 1 < kMostStackUsed &&
           caller_.pc() == return_address_;
  }

  void enter(const Function& function, Caller caller) {
    caller_ = caller;
    return_address_ = caller.pc();
    function_ = &function;
  }
  void leave() { function_ = nullptr; }

  // Null if there is none.
  [[nodiscard]] const Function* function() const { return function_; }
  [[nodiscard]] Caller caller() const { return caller_; }

  // For a thread that has been interrupted, perhaps onto another stack.
  [[nodiscard]] bool is_running() const {
    return function_ != nullptr && is_readable(caller_.sp - sizeof(uintptr_t)) &&
           caller_.pc() == return_address_;
  }

 private:
  const Function* function_ = nullptr;
  Caller caller_;
  uintptr_t return_address_ = 0;
};

inline constinit thread_local RuntimeCall mpi_call{};
inline constinit thread_local RuntimeCall gpu_call{};

}  // namespace whofreed

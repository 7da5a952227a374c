#pragma once

#include "shim/base/kernel.h"

namespace whofreed {

// Bounds the waits for another thread, which may have been stopped, or be waiting for this one. It counts
// naps of 0.1 ms or more rather than time, so a process that is suspended meanwhile does not run out of it.
class Patience {
 public:
  constexpr explicit Patience(unsigned naps) : naps_left_(naps) {}

  // False if it has run out first.
  template <typename Condition>
  bool wait_until(Condition holds) {
    for (unsigned attempt = 0; !holds(); ++attempt) {
      if (naps_left_ == 0) return false;
      --naps_left_;
      back_off(attempt);
    }
    return true;
  }

 private:
  unsigned naps_left_;
};

}  // namespace whofreed

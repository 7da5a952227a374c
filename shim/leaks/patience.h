#pragma once

#include "shim/base/kernel.h"

namespace whofreed::leaks {

// Some seconds' worth of waiting, for what should take microseconds.
class Patience {
 public:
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
  unsigned naps_left_ = 30'000;
};

}  // namespace whofreed::leaks

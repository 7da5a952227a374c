#pragma once

namespace whofreed {

// [[likely]] for a condition that is not an `if`'s own.
[[gnu::always_inline]] inline bool usually(bool holds) {
  return __builtin_expect_with_probability(static_cast<long>(holds), 1, 0.99) != 0;
}

}  // namespace whofreed

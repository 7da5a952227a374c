#include <new>

#include "support.h"

static int handler_calls;

template <typename Allocate>
static bool throws(Allocate allocate) {
  try {
    OPAQUE(allocate());
    return false;
  } catch (const std::bad_alloc&) {
    return true;
  }
}

int main() {
  constexpr size_t kTooMuch = size_t{1} << 60;
  constexpr std::align_val_t kWide{128};
  CHECK(throws([] { return operator new(kTooMuch); }));
  CHECK(throws([] { return operator new[](kTooMuch, kWide); }));
  CHECK(!OPAQUE(operator new(kTooMuch, std::nothrow)));

  std::set_new_handler([] {
    churn(3);
    if (++handler_calls % 3 == 0) throw std::bad_alloc();
  });
  CHECK(throws([] { return operator new[](kTooMuch); }) && handler_calls == 3);
  CHECK(!OPAQUE(operator new[](kTooMuch, std::nothrow)) && handler_calls == 6);
  CHECK(!OPAQUE(operator new(kTooMuch, kWide, std::nothrow)) && handler_calls == 9);
}

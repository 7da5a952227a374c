// The compiler then picks the delete that fits each new by itself.
#include <initializer_list>
#include <new>

#include "support.h"

template <size_t Alignment>
struct alignas(Alignment) Fragile {
  explicit Fragile(bool fails = true) {
    if (OPAQUE(fails)) throw OPAQUE(this);
  }
  virtual ~Fragile() = default;
};

template <typename Object>
static void try_every_form() {
  delete OPAQUE(new Object(false));
  delete[] OPAQUE(new Object[0]);
  for (Object* (*make)() :
       {+[] { return new Object; }, +[] { return new Object[3]; }, +[] { return new (std::nothrow) Object; },
        +[] { return new (std::nothrow) Object[3]; }}) {
    try {
      make();
      CHECK(false);
    } catch (Object* object) {
      CHECK(reinterpret_cast<uintptr_t>(object) % alignof(Object) == 0);
    }
  }
}

int main() {
  try_every_form<Fragile<8>>();
  try_every_form<Fragile<256>>();
}

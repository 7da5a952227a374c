// Without a virtual destructor, delete gets the base's address and not the object's.
// error: invalid-free where=interior size=48
#include "support.h"

struct Named {
  char name[32];
};
struct Listener {
  long events[2];
};
struct Button : Named, Listener {};

int main() {
  Listener* listener = OPAQUE(new Button());  // @alloc
  delete listener;                            // @bad-free
}

// Both bases lack a virtual destructor.
// error: mismatched-free size=72
// error: mismatched-free size=64
#include "support.h"

struct Shape {
  long id;
};
struct Polygon : Shape {
  double points[8];
};

struct Lanes {
  float values[16];
};
struct alignas(64) AlignedLanes : Lanes {};

int main() {
  Shape* shape = OPAQUE(new Polygon());       // @alloc
  delete shape;                               // @bad-free
  Lanes* lanes = OPAQUE(new AlignedLanes());  // @alloc
  delete lanes;                               // @bad-free
}

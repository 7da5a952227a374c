// Two unique_ptrs own one object, and every call on the way is inlined.
// error: double-free count=1 size=24
#include <memory>

#include "support.h"

namespace scene {

struct Mesh {
  double corners[3];
};

__attribute__((always_inline)) inline Mesh* load_mesh() {
  return OPAQUE(new Mesh());  // @alloc in=scene::load_mesh by="operator new"
}

__attribute__((always_inline)) inline void drop(std::unique_ptr<Mesh>& owner) {
  owner.reset();  // @free in=scene::drop @bad-free in=scene::drop by="operator delete"
}

}  // namespace scene

int main() {
  std::unique_ptr<scene::Mesh> first(scene::load_mesh());  // @alloc in=main
  std::unique_ptr<scene::Mesh> second(OPAQUE(first.get()));
  scene::drop(first);   // @free in=main
  scene::drop(second);  // @bad-free in=main
}

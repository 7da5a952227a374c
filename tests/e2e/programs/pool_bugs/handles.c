// Neighbouring handles of large blocks do not overlap, and each instance counts from 1.
// error: double-free allocator=textures size=4096 count=1
// pool: name = "textures"
// pool: handles = 32
// pool: alloc = "texture_make(pool, size)"
// pool: free = "texture_drop(pool, ptr)"
#include "slab.h"

struct Device {
  int made;
  int dropped;
};

HOOKABLE static int texture_make(struct Device* device, size_t size) { return size ? ++device->made : 0; }
HOOKABLE static void texture_drop(struct Device* device, int texture) {
  CHECK(texture <= device->made);
  ++device->dropped;
}

int main(void) {
  static struct Device left, right;
  const int sky = texture_make(&left, 4096);
  const int sea = texture_make(&left, 4096);  // @alloc
  const int mirrored = texture_make(&right, 100);
  texture_drop(&left, sky);
  texture_drop(&right, mirrored);
  texture_drop(&left, sea);  // @free
  texture_drop(&left, sea);  // @bad-free
}

// The compiler's own use of -fipa-ra, in a loop that runs long enough for the fast paths.
// seen: ring calls=20000
// pool: name = "ring"
// pool: alloc = "ring_get(size)"
// pool: free = "ring_put(ptr)"
#include "support.h"

static char ring[16][64];
static size_t turn;
static volatile size_t returned;

__attribute__((noinline, noclone, used)) static void* ring_get(size_t size) {
  return ring[(turn += size) % 16];
}
__attribute__((noinline, noclone, used)) static void ring_put(void* slot) { returned += slot != NULL; }

int main(int count, char** arguments) {
  double a = count, b = 2, c = 3;
  long double wide = count;
  size_t x = 1, y = 2, z = 3;
  for (size_t round = 0; round < 10000; ++round) {
    void* slot = ring_get(1 + round % 7);
    a += b * 0.25, b += c * 0.125, c += 1, wide += a;
    x += y ^ round, y += z * 3, z += x >> 3;
    ring_put(slot);
  }
  printf("%f %f %f %Lf %zu %zu %zu\n", a, b, c, wide, x, y, z);
}

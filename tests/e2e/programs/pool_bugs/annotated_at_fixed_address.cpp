// error: double-free allocator=frame detail=ended-in-bulk
// flags: -fno-pie -no-pie -masm=intel
#include "whofreed.h"

static char frame[256];

int main() {
  whofreed_alloc("frame", frame, frame + 16, 24);  // @alloc
  whofreed_reset("frame", frame);                  // @free
  whofreed_free("frame", frame, frame + 16);       // @bad-free
}

// The chunk has the address of the pool's first block, which is the only one that a ledger has.
// options: --pools "$SOURCES/../gpu/programs/device_pool.toml"
// absent: mismatched-free
#include "device_pool.h"

int main(void) {
  chunk = stand_in_unseen_block(MiB);
  CHECK(cut(256) == chunk);
  OK(cudaFree(chunk));
}

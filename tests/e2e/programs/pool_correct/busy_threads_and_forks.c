// Slots move between threads as fast as they can, while children are forked in the middle of it.
// seen: slab unknown_frees=0
// options: --pools "$SLAB"
#include "slab.h"

static struct Slab shared, spare;
static void* mailbox;

static void* trade(void* unused) {
  for (int round = 0; round < 30000; ++round) {
    void* slot = slab_get(&shared, 1 + round % SlabSlotSize);
    slab_put(&shared, __atomic_exchange_n(&mailbox, slot, __ATOMIC_ACQ_REL));
  }
  return unused;
}

int main(void) {
  pthread_t threads[4];
  for (int index = 0; index < 4; ++index) threads[index] = start_thread(trade, NULL);
  for (int round = 0; round < 10; ++round) {
    const pid_t child = fork();
    if (child == 0) {
      slab_put(&spare, slab_get(&spare, 8));
      _exit(0);
    }
    await_success(child);
  }
  for (int index = 0; index < 4; ++index) join_thread(threads[index]);
}

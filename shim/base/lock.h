// The shim's one lock. It guards what happens once: learning a rule, storing a new stack, writing a record.
// Allocating and freeing at a known site never take it. Its holder never waits for the program or the loader,
// and whatever it guards is published last, so a child forked at any moment finds it consistent.
#pragma once

#include <type_traits>

namespace whofreed {

// Recursive.
class Lock {
 public:
  Lock();
  Lock(const Lock&) = delete;
  Lock& operator=(const Lock&) = delete;
  ~Lock();

 private:
  bool is_outermost_;
};

bool holds_lock();

// For a thread that has jumped out of the scope of its Lock.
void unlock();

// For a holder that can die alone.
void call_during_long_waits(void (*relieve)());

// From now on `aside` keeps the vector registers too, which the callers of a patched function may rely on.
void keep_vectors_aside();

void run_aside(void (*work)(void*), void* context);

// Runs `work` under the lock, with signals blocked and errno kept, on the shim's own stack: the program's
// may be a small thread's, a fiber's or a signal handler's.
template <typename Work>
void aside(Work&& work) {
  run_aside([](void* context) { (*static_cast<std::remove_reference_t<Work>*>(context))(); }, &work);
}

}  // namespace whofreed

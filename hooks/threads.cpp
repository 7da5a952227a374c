// Who created each thread, and what it is called.
#include <pthread.h>
#include <threads.h>

#include "hooks/export.h"
#include "shim/base/lock.h"
#include "shim/loader/symbols.h"
#include "shim/process/start.h"
#include "shim/tracking/call.h"

namespace whofreed {
namespace {

using Routine = void*(void*);

constexpr Function kPthreadCreate{"pthread_create"};
constexpr Function kThrdCreate{"thrd_create"};

constinit Next<int(pthread_t*, const pthread_attr_t*, Routine*, void*)> next_create("pthread_create");
constinit Next<int(thrd_t*, thrd_start_t, void*)> next_thrd_create("thrd_create");
constinit Next<int(pthread_t, const char*)> next_set_name("pthread_setname_np");

template <typename Result>
Result run_thread(void* reserved) {
  Thread& thread = *static_cast<Thread*>(reserved);
  auto* const routine = pointer_to<Result(void*)>(thread.routine);
  void* const argument = thread.argument;
  // A signal handler may have used the heap first.
  this_thread.entry == nullptr ? attach_thread(thread) : release_thread(thread);
  return routine(argument);
}

// `create(routine, argument)` gives 0 for success.
template <typename Result, typename Create>
[[gnu::always_inline]] inline int create_thread(const Function& function, Result (*routine)(void*),
                                                void* argument, Create create) {
  const Actor creator = Call(function, this_caller()).actor();
  if (creator.site == 0) return create(routine, argument);
  Thread& thread = reserve_thread(creator);
  if (thread.id == 0) return create(routine, argument);
  thread.routine = reinterpret_cast<uintptr_t>(routine);
  thread.argument = argument;
  const int error = create(run_thread<Result>, &thread);
  if (error != 0) release_thread(thread);
  return error;
}

}  // namespace

WHOFREED_HOOK int pthread_create(pthread_t* handle, const pthread_attr_t* attributes, Routine* routine,
                                 void* argument) noexcept {
  return create_thread(kPthreadCreate, routine, argument, [&](Routine* run, void* given) {
    return next_create(handle, attributes, run, given);
  });
}

WHOFREED_HOOK int thrd_create(thrd_t* handle, thrd_start_t routine, void* argument) {
  return create_thread(kThrdCreate, routine, argument,
                       [&](thrd_start_t run, void* given) { return next_thrd_create(handle, run, given); });
}

// A name is read again at the end, but the process may be killed before that.
WHOFREED_HOOK int pthread_setname_np(pthread_t handle, const char* name) noexcept {
  const int error = next_set_name(handle, name);
  ensure_started();
  aside([&] { refresh_thread_name(handle); });
  return error;
}

}  // namespace whofreed

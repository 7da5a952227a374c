// Who created each thread, and what it is called.
#include <pthread.h>
#include <threads.h>

#include "hooks/export.h"
#include "shim/base/lock.h"
#include "shim/guard/access.h"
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
  thread_routine_return.store(address_of(__builtin_return_address(0)), std::memory_order_relaxed);
  // A signal handler may have used the heap first.
  this_thread.entry == nullptr ? attach_thread(thread) : release_thread(thread);
  unblock_guard_faults();
  return routine(argument);
}

StackRequest stack_request(const pthread_attr_t* attributes) {
  pthread_attr_t defaults;
  pthread_attr_init(&defaults);
  if (attributes == nullptr) attributes = &defaults;
  void* lowest = nullptr;
  size_t size = 0;
  pthread_attr_getstack(attributes, &lowest, &size);
  // glibc keeps the top of a stack that it is given, and otherwise null.
  if (address_of(lowest) + size != 0) return {size, address_of(lowest)};
  pthread_attr_getstacksize(attributes, &size);
  return {size, 0};
}

// `create(routine, argument)` gives 0 for success.
template <typename Result, typename Create>
[[gnu::always_inline]] inline int create_thread(const Function& function, const pthread_attr_t* attributes,
                                                Result (*routine)(void*), void* argument, Create create) {
  const Actor creator = Call(function, this_caller()).actor();
  if (creator.site == 0) return create(routine, argument);
  Thread& thread = reserve_thread(creator);
  if (thread.id == 0) return create(routine, argument);
  thread.routine = reinterpret_cast<uintptr_t>(routine);
  thread.argument = argument;
  if (options.leaks) thread.stack = stack_request(attributes);
  const int error = create(run_thread<Result>, &thread);
  if (error != 0) release_thread(thread);
  return error;
}

}  // namespace

WHOFREED_HOOK int pthread_create(pthread_t* handle, const pthread_attr_t* attributes, Routine* routine,
                                 void* argument) noexcept {
  return create_thread(kPthreadCreate, attributes, routine, argument, [&](Routine* run, void* given) {
    return next_create(handle, attributes, run, given);
  });
}

WHOFREED_HOOK int thrd_create(thrd_t* handle, thrd_start_t routine, void* argument) {
  return create_thread(kThrdCreate, nullptr, routine, argument,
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

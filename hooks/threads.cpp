// Who created each thread, and what it is called.
#include <pthread.h>

#include "hooks/export.h"
#include "shim/base/lock.h"
#include "shim/loader/symbols.h"
#include "shim/process/start.h"
#include "shim/tracking/call.h"

namespace whofreed {
namespace {

using Routine = void*(void*);

constexpr Function kPthreadCreate{"pthread_create"};

constinit Next<int(pthread_t*, const pthread_attr_t*, Routine*, void*)> next_create("pthread_create");
constinit Next<int(pthread_t, const char*)> next_set_name("pthread_setname_np");

void* run_thread(void* reserved) {
  Thread& thread = *static_cast<Thread*>(reserved);
  Routine* const routine = thread.routine;
  void* const argument = thread.argument;
  // A signal handler may have used the heap first.
  this_thread.entry == nullptr ? attach_thread(thread) : release_thread(thread);
  return routine(argument);
}

}  // namespace

WHOFREED_HOOK int pthread_create(pthread_t* handle, const pthread_attr_t* attributes, Routine* routine,
                                 void* argument) noexcept {
  const Actor creator = Call(kPthreadCreate, this_caller()).actor();
  if (creator.site == 0) return next_create(handle, attributes, routine, argument);
  Thread& thread = reserve_thread(creator);
  if (thread.id == 0) return next_create(handle, attributes, routine, argument);
  thread.routine = routine;
  thread.argument = argument;
  const int error = next_create(handle, attributes, run_thread, &thread);
  if (error != 0) release_thread(thread);
  return error;
}

// A name is read again at the end, but the process may be killed before that.
WHOFREED_HOOK int pthread_setname_np(pthread_t handle, const char* name) noexcept {
  const int error = next_set_name(handle, name);
  ensure_started();
  aside([&] { refresh_thread_name(handle); });
  return error;
}

}  // namespace whofreed

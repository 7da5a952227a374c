#include "analyzer/launch/large_stack.h"

#include <pthread.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <ucontext.h>
#include <unistd.h>

#include <functional>

namespace whofreed {
namespace {

constexpr size_t kUsualStackSize = size_t{8} << 20;

void give_threads_usual_stacks() {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kUsualStackSize);
  pthread_setattr_default_np(&attributes);
  pthread_attr_destroy(&attributes);
}

}  // namespace

int call_with_large_stacks(int (*work)(int, char**), int argc, char** argv) {
  rlimit limit{};
  if (getrlimit(RLIMIT_STACK, &limit) != 0 || limit.rlim_cur >= kUsualStackSize) return work(argc, argv);
  void* stack =
      mmap(nullptr, kUsualStackSize, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
  if (stack == MAP_FAILED) return work(argc, argv);
  mprotect(stack, static_cast<size_t>(getpagesize()), PROT_NONE);
  give_threads_usual_stacks();

  // Not a thread: this one must be the one that forks, executes and takes signals.
  static int status = 0;
  static std::function<void()> call;
  static ucontext_t caller;
  static ucontext_t callee;
  call = [=] { status = work(argc, argv); };
  getcontext(&callee);
  callee.uc_stack = {.ss_sp = stack, .ss_size = kUsualStackSize};
  callee.uc_link = &caller;
  makecontext(
      &callee, [] { call(); }, 0);
  swapcontext(&caller, &callee);
  return status;
}

}  // namespace whofreed

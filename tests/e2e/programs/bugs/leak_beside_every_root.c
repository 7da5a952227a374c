// Each other block has one pointer, in a place of its own.
// options: --leaks
// warning: leak count=1 size=48
// plugin:
#include <sys/epoll.h>
#include <sys/mman.h>
#include <time.h>
#include <ucontext.h>

#include "leak_support.h"

#ifdef LIBRARY
__thread void* volatile of_thread[4096];
void* volatile of_library;
void keep_in_library(void) { of_thread[7] = malloc(1), of_library = malloc(2); }
#else

enum { kStackSize = 128 << 10 };

static char* volatile kept[5];
static __thread void* volatile of_thread;
static ucontext_t outer, fiber;

static void keep_in_memory(void) {
  kept[0] = (char*)malloc(100) + 60;
  kept[1] = (char*)malloc(100) + 100;
  kept[2] = malloc(OPAQUE(0));
  kept[3] = (char*)((uintptr_t)malloc(3) | (uintptr_t)0xabcd << 48);
  kept[4] = (char*)malloc(1 << 20) + 700000;
  *(void* volatile*)sbrk(4096) = malloc(4);
  for (int shared = 0; shared < 2; ++shared) {
    void** page =
        mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_ANONYMOUS | (shared ? MAP_SHARED : MAP_PRIVATE), -1, 0);
    *page = malloc(5);
    CHECK(shared || mprotect(page, 4096, PROT_READ) == 0);
  }
  ((void (*)(void))dlsym(load_plugin(PLUGIN_FILE(1), 0), "keep_in_library"))();
}

static void keep_in_kernel(void) {
  int ends[2];
  struct epoll_event event = {EPOLLIN, {.ptr = malloc(6)}};
  CHECK(pipe(ends) == 0 && epoll_ctl(epoll_create1(0), EPOLL_CTL_ADD, ends[0], &event) == 0);
  const stack_t stack = {.ss_sp = malloc(kStackSize), .ss_size = kStackSize};
  CHECK(sigaltstack(&stack, NULL) == 0);
}

static void keep_for_thread(void) {
  of_thread = malloc(7);
  // The first 32 keys are in the thread's descriptor, and later ones in a block.
  for (int index = 0; index < 40; ++index) {
    pthread_key_t key;
    CHECK(pthread_key_create(&key, NULL) == 0 && pthread_setspecific(key, malloc(8)) == 0);
  }
}

static void* hold_in_storage(void* unused) { return run_deep(keep_for_thread), stay_ready(), unused; }

static uintptr_t disguised[3];
static void make_disguised(void) {
  for (int index = 0; index < 3; ++index) disguised[index] = disguise(malloc(9));
}

static void* hold_in_registers_and_red_zone(void* unused) {
  run_deep(make_disguised);
  say_ready();
  // The main thread cannot tell when this has begun, so it waits for the last store.
  __asm__ volatile(
      "mov (%0), %%r12; not %%r12;"
      "mov 8(%0), %%rax; not %%rax; movq %%rax, %%xmm9;"
      "mov 16(%0), %%rax; not %%rax; mov %%rax, -120(%%rsp);"
      "movq $0, (%0); 1: mov $34, %%eax; syscall; jmp 1b" ::"b"(disguised)
      : "rax", "r12", "xmm9", "memory");
  return unused;
}

static void stay_in_fiber(void) {
  void* volatile mine = malloc(10);
  while (mine) stay_ready();
}

static void switch_to_fiber(void) {
  void* volatile below_fibers_stack = malloc(11);
  CHECK(swapcontext(&outer, &fiber) == 0 && below_fibers_stack);
}

static void* hold_around_fiber(void* on_heap) {
  char own[kStackSize];
  CHECK(getcontext(&fiber) == 0);
  fiber.uc_stack = (stack_t){.ss_sp = on_heap ? malloc(kStackSize) : own, .ss_size = kStackSize};
  makecontext(&fiber, stay_in_fiber, 0);
  run_deep(switch_to_fiber);
  return NULL;
}

static void stay_in_handler(int number) { (void)number, stay_in_fiber(); }

static void* hold_around_handler(void* unused) {
  void* volatile mine = malloc(12);
  const struct sigaction action = {.sa_handler = stay_in_handler, .sa_flags = SA_ONSTACK};
  CHECK(sigaction(SIGUSR1, &action, NULL) == 0 && raise(SIGUSR1) == 0 && mine);
  return unused;
}

static void* end_with_result(void* unused) { return (void)unused, say_ready(), malloc(13); }

static void lose(void) {
  (void)OPAQUE(malloc(48));  // @alloc
}

int main(void) {
  run_deep(keep_in_memory);
  run_deep(keep_in_kernel);
  run_deep(keep_for_thread);
  start_and_await(hold_in_storage, NULL);
  start_and_await(hold_in_registers_and_red_zone, NULL);
  start_and_await(hold_around_fiber, NULL);
  start_and_await(hold_around_fiber, "on the heap");
  start_and_await(hold_around_handler, NULL);
  start_and_await(end_with_result, NULL);
  while (*(volatile uintptr_t*)disguised != 0) usleep(100);
  run_deep(lose);
  void* volatile of_caller = malloc(14);
  exit(of_caller == NULL);
}
#endif

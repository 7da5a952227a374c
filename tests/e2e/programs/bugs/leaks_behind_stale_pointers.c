// Old copies of a pointer, in memory that the program cannot use any more, do not hide its leak.
// options: --leaks
// each: ended_thread result thread_local running_thread recycled_block arena parent
// warning: leak count=1 size=48
#include "leak_support.h"

static __thread void* volatile of_thread;
static void* volatile kept[2000];

static NOINLINE void* new_block(void) {
  return OPAQUE(malloc(48));  // @alloc
}

static void leave_on_stack(void) {
  void* volatile copies[64];
  copies[0] = new_block();
  for (int index = 1; index < 64; ++index) copies[index] = copies[0];
}

static void* end_with_it_on_stack(void* unused) { return leave_on_stack(), unused; }
static void* return_it(void* unused) { return (void)unused, new_block(); }
static void* end_with_it_in_storage(void* unused) { return of_thread = new_block(), unused; }
static void drop_result(void) { in_thread(return_it, NULL); }

static void* live_on(void* unused) {
  run_deep(leave_on_stack);
  churn(1);
  stay_ready();
  return unused;
}

static void leave_in_freed_blocks(size_t size, int count) {
  void* block = new_block();
  for (int round = 0; round < count; ++round) {
    void** holder = malloc(size);
    for (size_t index = 0; index < size / sizeof block; ++index) holder[index] = block;
    free(OPAQUE(holder));
  }
}

static void leave_in_recycled_blocks(void) {
  leave_in_freed_blocks(200, 20000);
  for (int index = 0; index < 2000; ++index) kept[index] = malloc(200);
}

static void* leave_in_arena(void* unused) { return leave_in_freed_blocks(70000, 200), unused; }

int main(int argc, char** argv) {
  CHECK(argc == 2);
  if (strcmp(argv[1], "ended_thread") == 0) in_thread(end_with_it_on_stack, NULL);
  if (strcmp(argv[1], "result") == 0) run_deep(drop_result);
  if (strcmp(argv[1], "thread_local") == 0) in_thread(end_with_it_in_storage, NULL);
  if (strcmp(argv[1], "running_thread") == 0) start_and_await(live_on, NULL);
  if (strcmp(argv[1], "recycled_block") == 0) run_deep(leave_in_recycled_blocks);
  if (strcmp(argv[1], "arena") == 0) in_thread(leave_in_arena, NULL);
  if (strcmp(argv[1], "parent") == 0) {
    run_deep(leave_on_stack);
    const pid_t child = fork();
    if (child == 0) return churn(10), 0;
    await_success(child);
  }
}

// Each argument is a step, as `errors=20`. Without debug information, each call of free is a place of its
// own.
// flags: -g0
#include <fcntl.h>
#include <glob.h>
#include <stdatomic.h>
#include <sys/wait.h>

#include "support.h"

enum { kPlaces = 512 };

#define PLACE_AT(n)                    \
  case n:                              \
    free(block);                       \
    __asm__ volatile("# %0" ::"i"(n)); \
    break;

#define EIGHT(what) what() what() what() what() what() what() what() what()
#define ONE_PLACE() PLACE_AT(__COUNTER__)
#define PLACES_8() \
  ONE_PLACE() ONE_PLACE() ONE_PLACE() ONE_PLACE() ONE_PLACE() ONE_PLACE() ONE_PLACE() ONE_PLACE()
#define PLACES_64 EIGHT(PLACES_8)

NOINLINE static void drop_from(int place, void* block) {
  switch (place) { PLACES_64 PLACES_64 PLACES_64 PLACES_64 PLACES_64 PLACES_64 PLACES_64 PLACES_64 }
}

static void* spare;
static int churn_per_error;

// No two calls use the same pair of places. Prints a dot when the error is over.
static void make_new_error(void) {
  static atomic_int made;
  const int number = made++;
  churn(churn_per_error);
  void* block = malloc(24);
  if (block == NULL) block = spare;
  drop_from(number % kPlaces, block);
  drop_from((number % kPlaces + 1 + number / kPlaces) % kPlaces, block);
  CHECK(write(STDOUT_FILENO, ".", 1) == 1);
}

static void* make_errors(void* count) {
  for (long left = (long)count; left > 0; --left) make_new_error();
  return NULL;
}

static void repeat_error(long count) {
  for (; count > 0; --count) {
    void* block = malloc(24);
    drop_from(0, block);
    drop_from(0, block);
  }
}

static void* allocate_a_little(void* unused) {
  churn(3);
  return unused;
}

static void* held;

static void use_up_memory(void) {
  spare = malloc(24);
  for (size_t size = 1 << 20; size >= sizeof held; size /= 4) {
    for (void** block; (block = malloc(size)) != NULL; held = block) *block = held;
  }
}

static void give_back_memory(void) {
  for (void** block; (block = held) != NULL; free(block)) held = *block;
}

NOINLINE static int descend(int level) { return OPAQUE(descend(OPAQUE(level + 1))); }

static void* overflow_stack(void* unused) { return (char*)unused + descend(0); }

// The child takes the remaining steps.
static void go_on_in_child(void) {
  const pid_t child = fork();
  if (child == 0) return;
  await_success(child);
  exit(0);
}

// As logrotate's copytruncate does. `system` would touch the trace before the next step could.
static void truncate_files(const char* pattern) {
  static glob_t found;
  CHECK(glob(pattern, 0, NULL, &found) == 0);
  for (size_t index = 0; index < found.gl_pathc; ++index) CHECK(truncate(found.gl_pathv[index], 0) == 0);
}

static void exec_in_child(const char* step) {
  if (fork() == 0) _exit(execlp("meets_faults", "meets_faults", step, NULL));
  CHECK(wait(NULL) > 0);
}

static void take_step(const char* name, const char* value) {
#define IS(step) (strcmp(name, step) == 0)
  const long count = atol(value);
  if (IS("churn")) churn_per_error = (int)count;
  if (IS("errors")) make_errors((void*)count);
  if (IS("errors-in-two-threads")) {
    const pthread_t other = start_thread(make_errors, (void*)(count / 2));
    make_errors((void*)(count / 2));
    join_thread(other);
  }
  if (IS("repeats")) repeat_error(count);
  for (long left = count; IS("threads") && left > 0; --left) in_thread(allocate_a_little, NULL);
  if (IS("shell")) CHECK(system(value) != -1);
  if (IS("truncate")) truncate_files(value);
  if (IS("pause")) usleep(1000 * count);
  if (IS("fork")) go_on_in_child();
  if (IS("user-for-now")) CHECK(seteuid(count) == 0);
  if (IS("exec-in-child")) exec_in_child(value);
  if (IS("user")) CHECK(setuid(count) == 0);
  if (IS("terminate")) raise(SIGTERM);
  if (IS("use-up-memory")) use_up_memory();
  if (IS("give-back-memory")) give_back_memory();
  while (IS("use-up-descriptors") && open("/dev/null", O_RDONLY) >= 0) continue;
  if (IS("give-back-descriptors")) closefrom(3);
  if (IS("overflow-stack")) in_thread(overflow_stack, NULL);
}

int main(int argc, char** argv) {
  for (int index = 1; index < argc; ++index) {
    char* value = argv[index];
    const char* name = strsep(&value, "=");
    take_step(name, value != NULL ? value : "");
  }
}

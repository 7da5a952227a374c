// Makes the history that its first argument names, and prints what a test should find in it.
#include <fcntl.h>
#include <stdarg.h>
#include <sys/mman.h>
#include <sys/time.h>

#include "slab.h"

enum { Threads = 4, Kept = 1 << 20 };

static struct Slab slab;
static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
static long count;

// Allocates nothing.
static void say(const char* format, ...) {
  char line[100];
  va_list values;
  va_start(values, format);
  const int length = vsnprintf(line, sizeof line, format, values);
  va_end(values);
  CHECK(write(STDOUT_FILENO, line, (size_t)length) == length);
}

// Each `path` has a stack of its own.
NOINLINE static void* allocate_by(unsigned path, size_t size) {
  if (path <= 1) return OPAQUE(malloc(size));
  if (path % 2 == 0) return OPAQUE(allocate_by(path / 2, size));
  return OPAQUE((char*)allocate_by(path / 2, size + 1) + 1) - 1;
}

static void every_shape(void) {
  static const size_t limits[] = {1, 64, 64, 300, 5000, 70000, 1 << 21};
  static struct {
    void* block;
    size_t size;
  } slots[300];
  unsigned seed = 1;
  for (long step = 0; step < count; ++step) {
    const unsigned index = (unsigned)rand_r(&seed) % (step % 3 == 0 ? 2 : 300);
    if (slots[index].block) say("free %p %zu\n", slots[index].block, slots[index].size);
    free(slots[index].block);
    const size_t size = (size_t)rand_r(&seed) % limits[rand_r(&seed) % 7];
    const unsigned path = 1 + (unsigned)rand_r(&seed) % 1000;
    slots[index].block = allocate_by(path, size);
    slots[index].size = size + (size_t)__builtin_popcount(path) - 1;
    say("alloc %p %zu\n", slots[index].block, slots[index].size);
  }
}

static void* take_turns(void* name) {
  name_thread(name);
  for (long step = 0; step < count; ++step) {
    pthread_mutex_lock(&turn);
    slab_put(&slab, slab_get(&slab, 100));
    say("%s\n", name);
    pthread_mutex_unlock(&turn);
    churn(20);
    sched_yield();
  }
  return NULL;
}

static void share_a_slot(void) {
  static const char* const names[Threads] = {"north", "east", "south", "west"};
  pthread_t threads[Threads];
  say("%p\n", slab.slots[0]);
  for (int index = 0; index < Threads; ++index)
    threads[index] = start_thread(take_turns, (void*)names[index]);
  for (int index = 0; index < Threads; ++index) join_thread(threads[index]);
}

static void* churn_and_count(void* returned) {
  for (;; __atomic_add_fetch((long*)returned, 2, __ATOMIC_RELAXED)) free(OPAQUE(malloc(24)));
}

// The file "returned" counts the calls that have.
static void die_while_busy(void) {
  const int file = open("returned", O_RDWR | O_CREAT, 0600);
  CHECK(ftruncate(file, sizeof(long)) == 0);
  long* returned = mmap(NULL, sizeof(long), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  for (int index = 0; index < Threads; ++index) start_thread(churn_and_count, returned);
  while (__atomic_load_n(returned, __ATOMIC_RELAXED) < count) sched_yield();
  kill(getpid(), SIGKILL);
}

static void* churn_a_share(void* unused) {
  churn((int)(count / Threads));
  return unused;
}

static void run_long(void) {
  say("%p\n", OPAQUE(malloc(Kept)));
  pthread_t threads[Threads];
  for (int index = 0; index < Threads; ++index) threads[index] = start_thread(churn_a_share, NULL);
  for (int index = 0; index < Threads; ++index) join_thread(threads[index]);
  say("%p\n", OPAQUE(malloc(2 * (size_t)Kept)));
}

static void end_in_many_ways(void) {
  void* kept = malloc(Kept);
  CHECK(realloc(OPAQUE(kept), OPAQUE((size_t)1 << 62)) == NULL);
  struct Slab* pool = calloc(1, sizeof *pool);
  char* slot = slab_get(pool, 50);
  slab_clear(pool);
  CHECK(slab_get(pool, 60) == slot);
  say("%p %p\n", kept, slot);
  const pid_t child = fork();
  if (child == 0) {
    free(kept);
    _exit(0);
  }
  await_success(child);
  free(pool);
}

static volatile sig_atomic_t handled;

static void allocate_in_handler(int signal) {
  free(OPAQUE(malloc((size_t)signal)));
  ++handled;
}

static void be_interrupted(void) {
  const struct itimerval often = {{0, 200}, {0, 200}};
  signal(SIGALRM, allocate_in_handler);
  setitimer(ITIMER_REAL, &often, NULL);
  long pairs = 0;
  for (; handled < count; ++pairs) free(OPAQUE(malloc(24)));
  signal(SIGALRM, SIG_IGN);
  say("%ld\n", 2 * (pairs + handled));
}

int main(int argc, char** argv) {
  count = argc > 2 ? strtol(argv[2], NULL, 10) : 0;
  if (strcmp(argv[1], "shapes") == 0) every_shape();
  if (strcmp(argv[1], "shared") == 0) share_a_slot();
  if (strcmp(argv[1], "killed") == 0) die_while_busy();
  if (strcmp(argv[1], "long") == 0) run_long();
  if (strcmp(argv[1], "ends") == 0) end_in_many_ways();
  if (strcmp(argv[1], "interrupted") == 0) be_interrupted();
}

// What glibc 2.28 takes otherwise than a recent one.
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static void* volatile last;

// Its clock cannot be read yet.
static void leak_early(void) {
  for (int index = 0; index < 9; ++index) last = malloc(100);
}
__attribute__((section(".preinit_array"), used)) static void (*run_first)(void) = leak_early;

// With a second thread, the search for leaks runs on a thread pointer of whofreed's making.
static void* stay(void* unused) {
  pause();
  return unused;
}

int main(void) {
  // This lands between the loader's segments.
  free(mmap(NULL, 4096, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  pthread_t thread;
  return pthread_create(&thread, NULL, stay, NULL);
}

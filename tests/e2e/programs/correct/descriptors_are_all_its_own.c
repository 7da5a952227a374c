// After closefrom every number is the program's, and nothing else may use it.
#include <fcntl.h>
#include <sys/stat.h>

#include "support.h"

static void* free_block(void* block) {
  free(block);
  churn(1000);
  return NULL;
}

static void allocate_in_handler(int number) { churn(10); }

int main(void) {
  printf("first free descriptor: %d\n", dup(0));
  closefrom(3);
  enum { kEnd = 1000 };
  for (int number = 3; number < kEnd; ++number) CHECK(open("own", O_RDWR | O_CREAT, 0600) == number);
  signal(SIGUSR1, allocate_in_handler);
  raise(SIGUSR1);
  for (int turn = 0; turn < 300; ++turn) in_thread(free_block, malloc(10));
  for (int number = 3; number < kEnd; ++number) {
    struct stat file;
    CHECK(fstat(number, &file) == 0 && file.st_size == 0 && lseek(number, 0, SEEK_CUR) == 0);
  }
}

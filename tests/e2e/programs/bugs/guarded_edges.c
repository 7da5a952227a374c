// error: overflow count=1
// options: --guard size=0 --guard size=5000-9000 --guard-align 1
// each: empty before grown odd aligned forked
#include "support.h"

int main(int argc, char** argv) {
  CHECK(argc == 2);
  char* target = NULL;
  if (strcmp(argv[1], "empty") == 0) target = malloc(0);
  if (strcmp(argv[1], "before") == 0) target = (char*)malloc(8192) - 1;
  if (strcmp(argv[1], "odd") == 0) target = (char*)calloc(1, 5001) + 5001;
  if (strcmp(argv[1], "aligned") == 0) target = (char*)aligned_alloc(65536, 8192) + 8192;
  if (strcmp(argv[1], "grown") == 0) target = (char*)realloc(malloc(4990), 5000) + 5000;
  if (strcmp(argv[1], "forked") == 0) {
    target = (char*)malloc(6000) + 6000;
    const pid_t child = fork();
    if (child != 0) return await_success(child), 0;
  }
  *(volatile char*)OPAQUE(target) = 1;  // @call
}

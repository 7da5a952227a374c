// For a stand-in runtime, whose device memory cannot be read.
#include <signal.h>
#include <stddef.h>

// NOLINTBEGIN(readability-identifier-naming): these are HIP's names
int hipSetDevice(int device);
int hipMalloc(char** block, size_t size);
int hipHostMalloc(char** block, size_t size, unsigned flags);
int hipMallocArray(void** array, const int* channels, size_t width, size_t height, unsigned flags);
int hipFree(void* block);
// NOLINTEND(readability-identifier-naming)

char *freed, *pinned;
void* array;

int main(void) {
  hipSetDevice(1);
  hipHostMalloc(&pinned, 200, 0);
  hipMallocArray(&array, (int[5]){32}, 8, 8, 0);
  hipMalloc(&freed, 5000);
  hipFree(freed);
  raise(SIGTRAP);
}

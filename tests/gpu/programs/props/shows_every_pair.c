// Prints what each release returns for each kind of block. 0 is success.
// only: shared stripped hip real_shared real_stripped
#include "gpu_support.h"

enum { Size = 8192 };

static const char* const kKinds[] = {"device",         "pitched", "managed",
                                     "stream-ordered", "pinned",  "registered"};
static const char* const kReleases[] = {"Free", "FreeAsync", "FreeHost", "HostUnregister",
                                        "IpcCloseMemHandle"};
static const int kRightRelease[] = {0, 0, 0, 1, 2, 3};

static char* block_of(int kind) {
  void* block;
  size_t pitch;
  if (kind == 0) OK(cudaMalloc(&block, Size));
  if (kind == 1) OK(cudaMallocPitch(&block, &pitch, Size / 2, 2));
  if (kind == 2) OK(cudaMallocManaged(&block, Size, cudaMemAttachGlobal));
  if (kind == 3) OK(cudaMallocAsync(&block, Size, NULL));
  if (kind == 4) OK(cudaMallocHost(&block, Size));
  if (kind == 5) OK(cudaHostRegister(block = aligned_alloc(4096, Size), Size, 0));
  OK(cudaDeviceSynchronize());
  return block;
}

static int release(int way, void* block) {
  if (way == 0) return cudaFree(block);
  if (way == 1) return cudaFreeAsync(block, NULL);
  if (way == 2) return cudaFreeHost(block);
  return way == 3 ? cudaHostUnregister(block) : cudaIpcCloseMemHandle(block);
}

int main(void) {
  setvbuf(stdout, NULL, _IONBF, 0);
  for (int kind = 0; kind < 6; ++kind) {
    const int right = kRightRelease[kind];
    printf("%s:", kKinds[kind]);
    for (int way = 0; way < 5; ++way) printf(" %s %d,", kReleases[way], release(way, block_of(kind)));
    printf(" interior %d,", release(right, block_of(kind) + 4096));
    char* block = block_of(kind);
    OK(release(right, block));
    OK(cudaDeviceSynchronize());
    printf(" twice %d,", release(right, block));
    block = block_of(kind);
    OK(cudaDeviceReset());
    printf(" after a reset %d\n", release(right, block));
  }
}

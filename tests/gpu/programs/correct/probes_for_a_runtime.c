// Programs look for a runtime in these ways, and must find none.
// only: unlinked
#include "support.h"

int cudaMalloc(void** block, size_t size) __attribute__((weak));
int hipMalloc(void** block, size_t size) __attribute__((weak));

int main(void) {
  CHECK(!cudaMalloc && !hipMalloc);
  CHECK(!dlsym(RTLD_DEFAULT, "cuMemAlloc_v2") && !dlsym(RTLD_DEFAULT, "cuGetProcAddress_v2"));
  CHECK(!dlsym(RTLD_DEFAULT, "__cudaRegisterFunction") && !dlsym(RTLD_DEFAULT, "hipLaunchKernel"));
  churn(10);
}

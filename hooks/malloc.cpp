// The C allocation functions.
#include <malloc.h>

#include <bit>
#include <cerrno>
#include <cstdlib>

#include "hooks/export.h"
#include "shim/heap/reallocate.h"
#include "shim/process/start.h"

namespace whofreed {
namespace {

constexpr Function kMalloc{"malloc"};
constexpr Function kCalloc{"calloc"};
constexpr Function kRealloc{"realloc"};
constexpr Function kReallocArray{"reallocarray"};
constexpr Function kFree{"free"};
constexpr Function kFreeSized{"free_sized"};
constexpr Function kFreeAlignedSized{"free_aligned_sized"};
constexpr Function kMemalign{"memalign"};
constexpr Function kAlignedAlloc{"aligned_alloc"};
constexpr Function kPosixMemalign{"posix_memalign"};
constexpr Function kValloc{"valloc"};
constexpr Function kPvalloc{"pvalloc"};

// Too large for any allocator if the product overflows.
size_t product(size_t count, size_t size) {
  size_t bytes = 0;
  return __builtin_mul_overflow(count, size, &bytes) ? SIZE_MAX : bytes;
}

// What to make of a bad alignment is left to the allocator behind the shim.
Request aligned(size_t alignment, size_t size, size_t smallest = 1) {
  return {size, std::has_single_bit(alignment) && alignment >= smallest ? Request::narrow(alignment)
                                                                        : Request::kUnservedAlignment};
}

[[gnu::always_inline]] inline void* hook_malloc(size_t size) {
  return allocate(Call(kMalloc, this_caller()), {size});
}

[[gnu::always_inline]] inline void* hook_calloc(size_t count, size_t size) {
  return allocate(Call(kCalloc, this_caller()), {.size = product(count, size), .zeroed = true},
                  [](size_t bytes) { return backend.next_calloc(1, bytes); });
}

[[gnu::always_inline]] inline void* hook_realloc(const Function& function, void* block, size_t size) {
  return reallocate(Call(function, this_caller()), block, size);
}

[[gnu::always_inline]] inline void hook_free(void* block) {
  if (block != nullptr) release(Call(kFree, this_caller()), block, {});
}

[[gnu::always_inline]] inline void* hook_memalign(const Function& function, size_t alignment, size_t size) {
  return allocate(Call(function, this_caller()), aligned(alignment, size),
                  [&](size_t bytes) { return backend.next_memalign(alignment, bytes); });
}

size_t whole_pages(size_t size) { return size <= PTRDIFF_MAX ? round_up(size, kPageSize) : size; }

bool is_shim_bypassed() {
  ensure_started();
  return backend.is_bypassed();
}

[[gnu::always_inline]] inline void hook_free_sized(const Function& function, void* block, size_t size) {
  // Through the PLT, to the program's own free.
  if (is_shim_bypassed()) return free(block);
  if (block != nullptr) release(Call(function, this_caller()), block, {.size = size});
}

bool is_glibc_behind_shim() {
  ensure_started();
  return backend.pads();
}

}  // namespace

WHOFREED_HOOK void* malloc(size_t size) noexcept { return hook_malloc(size); }
WHOFREED_HOOK void* calloc(size_t count, size_t size) noexcept { return hook_calloc(count, size); }
WHOFREED_HOOK void* realloc(void* block, size_t size) noexcept { return hook_realloc(kRealloc, block, size); }
WHOFREED_HOOK void free(void* block) noexcept { hook_free(block); }
WHOFREED_HOOK void cfree(void* block) noexcept { hook_free(block); }
WHOFREED_HOOK void free_sized(void* block, size_t size) noexcept { hook_free_sized(kFreeSized, block, size); }
WHOFREED_HOOK void* memalign(size_t alignment, size_t size) noexcept {
  return hook_memalign(kMemalign, alignment, size);
}
WHOFREED_HOOK void* valloc(size_t size) noexcept { return hook_memalign(kValloc, kPageSize, size); }
WHOFREED_HOOK void* pvalloc(size_t size) noexcept {
  return hook_memalign(kPvalloc, kPageSize, whole_pages(size));
}
WHOFREED_HOOK size_t malloc_usable_size(void* block) noexcept { return usable_size(block); }

WHOFREED_HOOK void free_aligned_sized(void* block, size_t /*alignment*/, size_t size) noexcept {
  hook_free_sized(kFreeAlignedSized, block, size);
}

WHOFREED_HOOK void* reallocarray(void* block, size_t count, size_t size) noexcept {
  if (is_shim_bypassed()) return realloc(block, product(count, size));
  return hook_realloc(kReallocArray, block, product(count, size));
}

WHOFREED_HOOK void* aligned_alloc(size_t alignment, size_t size) noexcept {
  return allocate(Call(kAlignedAlloc, this_caller()), aligned(alignment, size),
                  [&](size_t bytes) { return backend.next_aligned_alloc(alignment, bytes); });
}

WHOFREED_HOOK int posix_memalign(void** result, size_t alignment, size_t size) noexcept {
  int error = 0;
  void* block = allocate(Call(kPosixMemalign, this_caller()), aligned(alignment, size, sizeof(void*)),
                         [&](size_t bytes) {
                           void* served = nullptr;
                           error = backend.next_posix_memalign(&served, alignment, bytes);
                           return served;
                         });
  if (error == 0) *result = block;
  return error;
}

// glibc's second names for its functions, by which a wrapper gets at the real allocator. Behind the shim,
// such a wrapper is serving a call that has been counted. NOLINTBEGIN(bugprone-reserved-identifier,
// readability-identifier-naming)
#define WHOFREED_LIBC_ALIAS(name, Result, parameters, arguments, hook)           \
  WHOFREED_HOOK Result __libc_##name parameters noexcept {                       \
    static constinit Next<Result parameters> next("__libc_" #name); /* NOLINT */ \
    return is_glibc_behind_shim() ? (hook) : next arguments;                     \
  }

WHOFREED_LIBC_ALIAS(malloc, void*, (size_t size), (size), hook_malloc(size))
WHOFREED_LIBC_ALIAS(calloc, void*, (size_t count, size_t size), (count, size), hook_calloc(count, size))
WHOFREED_LIBC_ALIAS(realloc, void*, (void* block, size_t size), (block, size),
                    hook_realloc(kRealloc, block, size))
WHOFREED_LIBC_ALIAS(free, void, (void* block), (block), hook_free(block))
WHOFREED_LIBC_ALIAS(memalign, void*, (size_t alignment, size_t size), (alignment, size),
                    hook_memalign(kMemalign, alignment, size))
WHOFREED_LIBC_ALIAS(valloc, void*, (size_t size), (size), hook_memalign(kValloc, kPageSize, size))
WHOFREED_LIBC_ALIAS(pvalloc, void*, (size_t size), (size),
                    hook_memalign(kPvalloc, kPageSize, whole_pages(size)))
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

}  // namespace whofreed

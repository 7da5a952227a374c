// What the library's own code gets in place of some of the C and C++ runtime. The linker's --wrap leads here.
#include <array>
#include <bit>
#include <cstdlib>
#include <ctime>
#include <utility>

#include "shim/base/kernel.h"
#include "shim/base/lock.h"
#include "shim/base/memory.h"
#include "shim/loader/dynamic_section.h"
#include "shim/loader/symbols.h"

namespace whofreed {
namespace {

// Reading pool descriptions and symbols allocates, inside the program's malloc. Blocks are powers of two, and
// start with the exponent.
constexpr size_t kHeader = 16;
constexpr size_t kSmallest = 64;

constinit std::array<uintptr_t, 64> unused_by_exponent{};

void* take(size_t size) {
  const size_t exponent = std::bit_width(std::max(size + kHeader, kSmallest) - 1);
  const Lock lock;
  uintptr_t block = unused_by_exponent[exponent];
  if (block != 0) {
    unused_by_exponent[exponent] = load(block);
  } else if ((block = address_of(permanent_memory(size_t{1} << exponent))) == 0) {
    return nullptr;
  }
  store(block, exponent);
  return pointer_to(block + kHeader);
}

void give(void* pointer) {
  if (pointer == nullptr) return;
  const uintptr_t block = address_of(pointer) - kHeader;
  const Lock lock;
  uintptr_t& unused = unused_by_exponent[load(block)];
  store(block, unused);
  unused = block;
}

using ReadClock = int(clockid_t, timespec*);
// Null until glibc's constructor has run. Before that, glibc 2.28's clock jumps through a pointer that is not
// set.
constinit ReadClock* libc_clock = nullptr;

[[gnu::constructor]] void find_libc_clock() {
  libc_clock = pointer_to<ReadClock>(DynamicSection(libc_object()).resolve("clock_gettime"));
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

void* __wrap_malloc(size_t size) { return take(size); }
void* __wrap__Znwm(size_t size) { return take(size); }
void* __wrap__Znam(size_t size) { return take(size); }
void* __wrap__ZnwmRKSt9nothrow_t(size_t size) { return take(size); }
void __wrap_free(void* block) { give(block); }
void __wrap__ZdlPv(void* block) { give(block); }
void __wrap__ZdlPvm(void* block) { give(block); }
void __wrap__ZdaPv(void* block) { give(block); }
void __wrap__ZdaPvm(void* block) { give(block); }

void* __wrap_realloc(void* block, size_t size) {
  const size_t room = block != nullptr ? (size_t{1} << load(address_of(block) - kHeader)) - kHeader : 0;
  if (size <= room) return block;
  void* larger = take(size);
  if (larger == nullptr) return nullptr;
  if (block != nullptr) std::memcpy(larger, block, room);
  give(block);
  return larger;
}

int __wrap_clock_gettime(clockid_t clock, timespec* now) {
  if (libc_clock != nullptr) return libc_clock(clock, now);
  return kernel(SYS_clock_gettime, clock, now) == 0 ? 0 : -1;
}
}
// NOLINTEND(readability-identifier-naming)

}  // namespace whofreed

// What the program takes by moving the break is its own memory, in the midst of glibc's heap.
#include <unistd.h>

#include "hooks/export.h"
#include "shim/leaks/glibc_heap.h"
#include "shim/loader/symbols.h"

namespace whofreed {
namespace {

constinit Next<void*(intptr_t)> next_sbrk("sbrk");
constinit Next<int(void*)> next_brk("brk");

}  // namespace

WHOFREED_HOOK void* sbrk(intptr_t growth) noexcept {
  void* before = next_sbrk(growth);
  // A failure gives the highest address, and so an empty range.
  if (growth > 0) leaks::note_programs_break({address_of(before), address_of(before) + growth});
  return before;
}

WHOFREED_HOOK int brk(void* end) noexcept {
  void* before = next_sbrk(0);
  const int result = next_brk(end);
  if (result == 0) leaks::note_programs_break({address_of(before), address_of(end)});
  return result;
}

}  // namespace whofreed

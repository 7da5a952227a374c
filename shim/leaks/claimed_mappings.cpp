#include "shim/leaks/claimed_mappings.h"

#include <sys/mman.h>

#include "shim/base/own_pages.h"
#include "shim/loader/dynamic_section.h"
#include "shim/loader/symbols.h"

namespace whofreed::leaks {
namespace {

// Not the system call, since UCX patches glibc's function to learn which pages go.
template <typename Signature>
Signature* in_libc(std::string_view name) {
  return pointer_to<Signature>(DynamicSection(libc_object()).resolve(name));
}

}  // namespace

void* claiming_mmap(void* hint, size_t size, int protection, int flags, int file, off_t offset) {
  void* start = in_libc<decltype(claiming_mmap)>("mmap")(hint, size, protection, flags, file, offset);
  if (start != MAP_FAILED) claim_pages(address_of(start), size);
  return start;
}

int disowning_munmap(void* start, size_t size) {
  disown_pages(address_of(start), size);
  return in_libc<decltype(disowning_munmap)>("munmap")(start, size);
}

}  // namespace whofreed::leaks

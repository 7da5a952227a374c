#include "shim/leaks/jemalloc.h"

#include <sys/mman.h>

#include "shim/base/kernel.h"
#include "shim/heap/backend.h"
#include "shim/leaks/claimed_mappings.h"
#include "shim/leaks/imports.h"
#include "shim/record/process_record.h"

namespace whofreed::leaks {
namespace {

bool may_allocate_unseen() {
  return is_any_imported([](std::string_view name) { return name == "mallocx"; });
}

// The slot's page stays writable, as it is under lazy binding.
void redirect_import(uintptr_t slot, auto* function) {
  if (kernel(SYS_mprotect, round_down(slot, kPageSize), kPageSize, PROT_READ | PROT_WRITE) == 0)
    store(slot, function);
}

}  // namespace

void claim_jemallocs_memory() {
  const link_map* library = backend.library();
  // A library that only contains jemalloc may map memory for other ends.
  if (library == nullptr ||
      std::string_view(library->l_name).find("libjemalloc.so") == std::string_view::npos ||
      may_allocate_unseen())
    return;
  for_each_import(*library, [](std::string_view name, uintptr_t slot) {
    if (name == "mmap") redirect_import(slot, claiming_mmap);
    if (name == "munmap") redirect_import(slot, disowning_munmap);
  });
  note_gap(trace::kAllocatorIsNoRoot);
}

bool has_claimed_roots() {
  const uint32_t gaps = process_record().gaps;
  return (gaps & trace::kAllocatorIsNoRoot) != 0 &&
         ((gaps & trace::kUntracked) != 0 || may_allocate_unseen());
}

}  // namespace whofreed::leaks

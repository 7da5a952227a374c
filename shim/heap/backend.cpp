#include "shim/heap/backend.h"

#include <sys/mman.h>

#include <array>

#include "shim/base/kernel.h"
#include "shim/leaks/claimed_mappings.h"
#include "shim/process/settings.h"
#include "shim/record/process_record.h"

namespace whofreed {

constinit Backend backend;

namespace {

// The functions of glibc's that take or give a block.
constexpr std::array<std::string_view, 19> kLibcFunctions{
    "malloc",        "free",           "calloc",        "realloc",           "memalign",
    "aligned_alloc", "posix_memalign", "valloc",        "pvalloc",           "malloc_usable_size",
    "__libc_malloc", "__libc_free",    "__libc_calloc", "__libc_realloc",    "__libc_memalign",
    "__libc_valloc", "__libc_pvalloc", "free_sized",    "free_aligned_sized"};

alignas(16) constinit thread_local std::array<std::byte, 64> mimalloc_storage{};

// Huge pages save faults, but each thread has its own segments, and most threads use only the start of one.
void* map_for_mimalloc(void* hint, size_t size, int protection, int flags, int file, off_t offset) {
  constexpr size_t kInSmallPages = size_t{4} << 20;
  void* start = leaks::claiming_mmap(hint, size, protection, flags, file, offset);
  if (start != MAP_FAILED && size > kInSmallPages)
    kernel(SYS_madvise, address_of(start) + kInSmallPages, size - kInSmallPages, MADV_HUGEPAGE);
  return start;
}

const link_map* foreign_allocator() {
  for (const std::string_view name : kLibcFunctions) {
    const link_map* object = next_definition(name).object;
    if (object != nullptr && object != &libc_object()) return object;
  }
  return nullptr;
}

}  // namespace

void Backend::choose(bool want_mimalloc) {
  // Before glibc's symbols are redirected, after which they would lead back to the shim.
  can_measure_ = next_usable_size.look_up() == next_malloc.look_up();
  next_calloc.look_up();
  next_realloc.look_up();
  next_free.look_up();
  next_memalign.look_up();
  next_aligned_alloc.look_up();
  next_posix_memalign.look_up();

  first_break_ = kernel(SYS_brk, 0);
  library_ = foreign_allocator();
  if (library_ == nullptr && (is_idle || !redirect_libc_symbols(kLibcFunctions))) {
    library_ = &libc_object();
  }
  sees_all_ = pads_ = library_ == nullptr;
  if (const link_map* own = definition_ahead_of_shim("malloc").object) {
    library_ = own;
    is_bypassed_ = true;
    note_gap(trace::kOwnMalloc);
  }
  // mimalloc sets aside much address space for each thread.
  uses_mimalloc_ = want_mimalloc && library_ == nullptr && !is_address_space_limited() && load_mimalloc();
}

trace::Heap Backend::kind() const {
  if (!pads_) return trace::Heap::Foreign;
  return uses_mimalloc() ? trace::Heap::Mimalloc : trace::Heap::System;
}

bool Backend::load_mimalloc() {
  static constinit char* no_variable = nullptr;
  static constinit char** no_environment = &no_variable;
  const auto nothing = +[]() -> uintptr_t { return 0; };
  const std::array substitutes{
      // It is never torn down, its threads are ended by end_thread, and MIMALLOC_
      // variables are not meant for it.
      Substitute("__cxa_atexit", nothing), Substitute("pthread_key_create", nothing),
      Substitute("pthread_setspecific", nothing), Substitute("getenv", nothing),
      // Its search for NUMA nodes would change errno inside a malloc that succeeds.
      Substitute(
          "access", +[](const char* path, int mode) { return kernel(SYS_faccessat, AT_FDCWD, path, mode); }),
      Substitute("mmap", map_for_mimalloc), Substitute("munmap", leaks::disowning_munmap),
      Substitute("environ", &no_environment)};
  return mimalloc_.load(WHOFREED_MIMALLOC_PATH, substitutes, mimalloc_storage) &&
         mimalloc_.bind(mi_heap_malloc_, "mi_heap_malloc") && mimalloc_.bind(mi_free_, "mi_free") &&
         mimalloc_.bind(mi_heap_malloc_aligned_, "mi_heap_malloc_aligned") &&
         mimalloc_.bind(mi_usable_size_, "mi_usable_size") &&
         mimalloc_.bind(mi_thread_done_, "mi_thread_done") &&
         mimalloc_.bind(mi_is_in_heap_region_, "mi_is_in_heap_region") &&
         mimalloc_.bind(mi_heap_get_default_, "mi_heap_get_default");
}

bool Backend::holds(uintptr_t address) const {
  if (mi_is_in_heap_region_ != nullptr && mi_is_in_heap_region_(pointer_to(address))) return true;
  return address >= first_break_ && address < static_cast<uintptr_t>(kernel(SYS_brk, 0));
}

void Backend::start_thread() const {
  // The thread that loaded mimalloc is set up already.
  if (mimalloc_storage == decltype(mimalloc_storage){}) mimalloc_.prepare_thread();
}

void Backend::end_thread(void* small_heap) const {
  if (small_heap != nullptr && uses_mimalloc()) mi_thread_done_();
}

void Backend::give_back_to_next(uintptr_t address) {
  const KeepErrno keep;
  next_free(pointer_to(address));
}

}  // namespace whofreed

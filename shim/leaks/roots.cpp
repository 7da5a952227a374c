#include "shim/leaks/roots.h"

#include "shim/base/own_pages.h"
#include "shim/base/proc_files.h"
#include "shim/heap/backend.h"
#include "shim/leaks/dead_stacks.h"
#include "shim/leaks/glibc_heap.h"
#include "shim/loader/modules.h"
#include "shim/threads/this_thread.h"

namespace whofreed::leaks {
namespace {

constexpr size_t kWordsPerPage = kPageSize / sizeof(uintptr_t);

// A foreign allocator's blocks lie among memory that it has handed out unseen.
void scan_between_blocks(Words words, uintptr_t address, const BlockIndex& blocks, Marker& marker) {
  std::array<uintptr_t, kWordsPerPage> copy;
  blocks.for_each_short_on_page(address, [&](const IndexedBlock& block) {
    if (words.data() != copy.data())
      words = {copy.data(), std::copy(words.begin(), words.end(), copy.data())};
    const AddressRange part = whole_words(block.range().within({address, address + words.size_bytes()}));
    if (!part.is_empty())
      std::fill_n(&copy[(part.start - address) / sizeof(uintptr_t)], part.size() / sizeof(uintptr_t), 0);
  });
  marker.scan(words, address);
}

void scan_memory_outside(PageVector<AddressRange>& excluded, AddressSpace& space, const BlockIndex& blocks,
                         Marker& marker) {
  uintptr_t arena_end = 0;
  const auto scan_pages = [&](Words words, uintptr_t address) {
    while (!words.empty()) {
      const Words page =
          words.first(std::min(words.size(), kWordsPerPage - address / sizeof(uintptr_t) % kWordsPerPage));
      if (backend.pads()) arena_end = std::max(arena_end, end_of_glibc_arena(page, address));
      if (address >= arena_end && !is_own_page(address)) scan_between_blocks(page, address, blocks, marker);
      address += page.size_bytes();
      words = words.subspan(page.size());
    }
  };
  std::sort(excluded.begin(), excluded.end(), [](auto& one, auto& other) { return one.start < other.start; });
  uintptr_t start = 0;
  for (const AddressRange& range : excluded) {
    if (range.is_empty()) continue;
    if (start < range.start) space.read({start, range.start}, scan_pages);
    start = std::max(start, range.end);
  }
  space.read({start, uintptr_t{1} << kUserAddressBits}, scan_pages);
}

bool scan_registers(const StillThread& thread, Marker& marker) {
  if (!thread.is_traced) {
    marker.scan(thread.registers.values);
    marker.scan(thread.signal_frame);
    return true;
  }
  std::array<uintptr_t, TracedRegisters::kMostVectorBytes / sizeof(uintptr_t)> room;
  const auto scan_set = [&](int set) {
    const Words words = read_register_set(thread.tid, set, room);
    marker.scan(words);
    return !words.empty();
  };
  return scan_set(NT_PRSTATUS) &&
         std::any_of(TracedRegisters::kVectorSets.begin(), TracedRegisters::kVectorSets.end(), scan_set);
}

// The program's handlers may run on the signal stack that the shim gave their thread.
void scan_shims_signal_stack(const StillThread& thread, Marker& marker) {
  const uintptr_t sp = thread.registers.values[Registers::kSp];
  if (!is_own_page(sp)) return;
  for (const Workspace* workspace = first_workspace(); workspace != nullptr; workspace = workspace->next) {
    const uintptr_t start = address_of(workspace->signal_stack);
    if (const AddressRange stack{start, start + Workspace::kSignalStackSize}; stack.contains(sp))
      marker.scan(words_in(stack.within({sp - kRedZone, stack.end})));
  }
}

// The numbers that follow `label`.
void scan_listing(const char* path, std::string_view label, Marker& marker) {
  for_each_line(path, [&](std::string_view line) {
    const size_t at = line.find(label);
    if (at == std::string_view::npos) return true;
    line.remove_prefix(at + label.size());
    marker.scan(std::array{number_in(take_word(line), 16)});
    return true;
  });
}

// A server may keep a connection only in its epoll set.
void scan_kernels_pointers(Marker& marker) {
  using Name = FixedText<64>;
  for_each_numbered_entry("/proc/thread-self/fdinfo", [&](int descriptor) {
    scan_listing(Name("/proc/thread-self/fdinfo/", descriptor).c_str(), " data:", marker);
  });
  // "signal: NUMBER/VALUE"
  scan_listing(Name("/proc/", fork_page.pid.load(), "/timers").c_str(), "/", marker);
}

}  // namespace

bool scan_roots(AddressSpace& space, const BlockIndex& blocks, const StoppedThreads& threads,
                Marker& marker) {
  for (const StillThread& thread : threads.all()) {
    if (!scan_registers(thread, marker)) return false;
    scan_shims_signal_stack(thread, marker);
  }
  // glibc would have held these.
  for (const Thread& thread : used_thread_entries()) {
    if (thread.is_running) marker.scan(std::array{address_of(thread.argument)});
  }
  scan_kernels_pointers(marker);

  PageVector<AddressRange> excluded;
  for (const IndexedBlock& block : blocks.long_blocks()) excluded.push_back(whole_words(block.range()));
  if (const Module* shim = module_of(shim_object())) excluded.push_back({shim->start, shim->end});
  if (backend.pads()) {
    for (const AddressRange part : glibcs_parts_of(space.break_area())) excluded.push_back(part);
  }
  list_dead_stacks(space, threads, excluded);
  scan_memory_outside(excluded, space, blocks, marker);
  return true;
}

}  // namespace whofreed::leaks

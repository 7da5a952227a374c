// The files that code runs from, remembered even after they are unloaded. Everything here needs the lock,
// and what may add a module needs the side stack too.
//
// The loader's list is read without the loader's lock, which a forked child may never get. That is safe
// because the loader's frees wait for the shim's lock: see forget_module.
#pragma once

#include <link.h>

#include <cstdint>
#include <string_view>

#include "shim/loader/image.h"

namespace whofreed {

using ModuleId = uint16_t;

// One file at one address. Loading it there again gives the same Module.
struct Module {
  ModuleId id;
  bool is_executable;
  bool is_shim;  // or a library of the shim's: its frames never show
  bool is_loaded;
  uintptr_t bias;
  uintptr_t start;
  uintptr_t end;
  uintptr_t unwind_index;             // .eh_frame_hdr, or 0
  std::span<const std::byte> tables;  // the segment that it is in
  std::string_view path;              // absolute, and zero-terminated
  std::string_view build_id;
  uint64_t file_size;  // these two only without a build id
  uint64_t modified_at;

  [[nodiscard]] bool contains(uintptr_t address) const { return address - start < end - start; }
};

// Null outside all loaded modules.
const Module* module_at(uintptr_t address);
const Module* module_of(const link_map& object);

// Whether `address` is in a loaded module other than `object`, which may be null.
bool is_static_data_outside(uintptr_t address, const link_map* object);

// Null for 0.
const Module* module_by_id(ModuleId id);
// The table that it reads, for a debugger.
std::span<Module* const> module_entries();

void add_private_module(const Image& image);

// Null if every loaded object has been marked.
const link_map* first_unsearched_object();
const Module* mark_searched(const link_map& object);

struct LoaderRange {
  uintptr_t start;
  size_t size;
};

extern LoaderRange loader_range;

// Once, before the loader can unload anything.
void find_loader();

// Lock-free.
inline bool is_in_loader(uintptr_t pc) { return pc - loader_range.start < loader_range.size; }

// For every block that the loader frees. If that was a module's link_map, gives the module, now unloaded.
const Module* forget_module(uintptr_t block);

}  // namespace whofreed

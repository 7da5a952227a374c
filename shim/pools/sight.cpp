#include "shim/pools/sight.h"

#include <vector>

#include "common/pools/inlining.h"
#include "shim/loader/modules.h"
#include "shim/pools/entry_point.h"

namespace whofreed {
namespace {

using pools::Inlining;

bool is_hook_of(const EntryPoint& entry, const Pool& pool) {
  return entry.pool == &pool && entry.state == trace::HookState::Hooked;
}

void settle_inlining_in(const Module& module, const Pool& pool) {
  std::vector<EntryPoint*> entries;
  std::vector<std::string_view> symbols;
  for (EntryPoint* entry = first_entry_point(); entry != nullptr; entry = entry->next) {
    if (!is_hook_of(*entry, pool) || entry->place.module() != module.id) continue;
    entries.push_back(entry);
    symbols.push_back(entry->symbol);
  }
  const std::vector<Inlining> answers =
      pools::inlining_of(symbols, elf::ElfFile(module.path.data(), module.build_id), module.path);
  for (size_t index = 0; index < entries.size(); ++index) {
    EntryPoint& entry = *entries[index];
    entry.inlining = answers[index];
    entry.is_inlining_settled = true;
  }
}

// Among those that allocate, or among the others.
bool has_inlined_function(const Pool& pool, bool allocating) {
  bool found = false;
  aside([&] {
    for (EntryPoint* entry = first_entry_point(); entry != nullptr && !found; entry = entry->next) {
      if (!is_hook_of(*entry, pool) || entry->allocates() != allocating) continue;
      if (!entry->is_inlining_settled)
        settle_inlining_in(*module_by_id(static_cast<ModuleId>(entry->place.module())), pool);
      found = entry->inlining == Inlining::Some;
    }
  });
  return found;
}

}  // namespace

bool are_all_allocations_seen(const Pool& pool) {
  return pool.sees_all() && !has_inlined_function(pool, true);
}

bool has_inlined_frees(const Pool& pool) { return has_inlined_function(pool, false); }

}  // namespace whofreed

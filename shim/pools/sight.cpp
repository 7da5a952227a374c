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
    if (entry.inlining == Inlining::Unknown && entry.allocates() && !pool.traits.is_heap)
      remark_on_entry_point(
          entry, "no debug information shows whether it is inlined; if it never is, add inlined = false");
  }
}

// Whether that is the answer for one of the pool's functions that allocate, or for one of the others.
bool has_function_with(Inlining wanted, const Pool& pool, bool allocating) {
  bool found = false;
  aside([&] {
    for (EntryPoint* entry = first_entry_point(); entry != nullptr && !found; entry = entry->next) {
      if (!is_hook_of(*entry, pool) || entry->allocates() != allocating) continue;
      if (!entry->is_inlining_settled)
        settle_inlining_in(*module_by_id(static_cast<ModuleId>(entry->place.module())), pool);
      found = entry->inlining == wanted;
    }
  });
  return found;
}

}  // namespace

Sight sight_of(const Pool& pool) {
  if (!pool.sees_all() || has_function_with(Inlining::Some, pool, true)) return Sight::Doubtful;
  if (!has_function_with(Inlining::Unknown, pool, true)) return Sight::Certain;
  // A module's own heap has other evidence: see own_heap.h.
  return pool.has_private_alloc && !pool.traits.is_heap ? Sight::Doubtful : Sight::Likely;
}

bool has_inlined_frees(const Pool& pool) { return has_function_with(Inlining::Some, pool, false); }

}  // namespace whofreed

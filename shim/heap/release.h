// The common case is inline, so that it is compiled for each hook's constants.
#pragma once

#include "shim/heap/steps.h"
#include "shim/loader/modules.h"
#include "shim/stacks/rules.h"

namespace whofreed {

void release_slow(const Call& call, uintptr_t address, Release how);

// For a common block that `call` has won, and about which something is unusual.
void finish_common_release(const Call& call, Ledger::CommonSlot slot, Release how);

// Now and then.
void review_freed_blocks(const Call& call);

// Checks a block that leaves the quarantine, and lets it be used again.
struct Evict {
  SpareBlocks& spare_blocks;

  [[gnu::always_inline]] void operator()(const Quarantine::Entry& entry) const {
    if (!entry.is_common_and_unchanged()) [[unlikely]] {
      return slow(entry);
    }
    const uintptr_t address = entry.address();
    if (!spare_blocks.keep(address, entry.length())) return give_back(address, Source::Mimalloc);
    // Fetches its slot, for the allocation that will come.
    if (!spare_blocks.passes_on()) (void)heap.ledger.common_slot(address);
  }

  static void slow(const Quarantine::Entry& entry);
};

// `pointer` is not null.
[[gnu::always_inline]] inline void release(const Call& call, void* pointer, Release how) {
  const uintptr_t address = address_of(pointer);
  if (is_in_loader(call.caller().pc())) [[unlikely]] {
    notice_loader_free(address);
  }
  __builtin_prefetch(pointer);
  const Ledger::CommonSlot slot = heap.ledger.common_slot(address);
  if (!slot || call.is_nested()) [[unlikely]] {
    return release_slow(call, address, how);
  }
  Workspace& workspace = call.workspace();
  const Actor actor = call.actor();
  if (!slot.release(label_for(how.form, Source::Mimalloc), actor, !has_had_threads())) [[unlikely]] {
    return release_slow(call, address, how);
  }
  const size_t size = slot.size();
  if (fork_page.scanners != 0 || (how.size != Release::kUnsized && how.size != size) ||
      !Guard(address, size).is_intact() || !workspace.quarantine.takes(guarded_span(size))) [[unlikely]] {
    return finish_common_release(call, slot, how);
  }
  note_change(call, heap, BlockChange::Free, address, size);
  count_free(heap, address, size, slot.allocated(), actor, Handoff::ListedOutsidePools);
  if (workspace.quarantine.admit_common(address, guarded_span(size), Evict{workspace.spare_blocks}))
      [[unlikely]] {
    review_freed_blocks(call);
  }
}

}  // namespace whofreed

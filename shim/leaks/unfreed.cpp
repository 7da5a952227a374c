#include "shim/leaks/unfreed.h"

#include "shim/pools/sight.h"
#include "shim/record/evidence.h"
#include "shim/tracking/runtime_allocator.h"

namespace whofreed {

void report_leak(const Allocator& allocator, const Block& block) {
  Evidence evidence(trace::Kind::Leak, allocator, block.address);
  evidence.finding.severity = trace::Severity::Warning;
  evidence.finding.leaked_bytes = block.size;
  if (block.is_freed()) evidence.finding.detail = trace::Detail::EndedInBulk;
  evidence.add_block(block);
  evidence.record();
}

void report_unfreed_blocks() {
  // What a forked child has inherited is its parent's to free.
  const auto report_own = [](const Allocator& allocator, const Block& block) {
    if (!is_inherited(block)) report_leak(allocator, block);
  };
  for (RuntimeAllocator* each = first_runtime_allocator(); each != nullptr; each = each->next) {
    if (each->can_leak)
      each->ledger.for_each_live([&](const Block& block) { report_own(*each, each->with_size(block)); });
  }
  for (Pool* pool = first_pool(); pool != nullptr; pool = pool->next) {
    // Frees that cannot be seen would all look like leaks.
    if (pool->traits.is_heap || !pool->sees_all() || !pool->has_hooked_free || has_inlined_frees(*pool))
      continue;
    for (Allocator& level : pool->levels())
      level.ledger.for_each_live([&](const Block& block) { report_own(level, pool->with_size(block)); });
  }
}

}  // namespace whofreed

#include "shim/tracking/bad_free.h"

#include "shim/base/lock.h"
#include "shim/base/mappings.h"

namespace whofreed {
namespace {

using trace::Where;

void locate_outside_blocks(trace::Finding& finding) {
  const uintptr_t address = finding.address;
  if (const Module* module = module_at(address); module != nullptr && !module->is_shim) {
    finding.where = Where::Static;
    finding.module = module->id;
  } else if (const std::optional<Mapping> mapping = mapping_at(address); !mapping) {
    finding.where = Where::Unknown;
  } else if (!mapping->contains(address)) {
    finding.where = Where::Unmapped;
  } else {
    finding.where = is_on_a_thread_stack(address, *mapping) ? Where::Stack : Where::Mapped;
  }
}

}  // namespace

void report_bad_free(const Call& call, const Allocator& allocator, uintptr_t address, const Block& known) {
  if (call.is_nested()) return;
  // Once a live block covers the address, the freed one that started there is only its history.
  const Block around = allocator.ledger.containing(address);
  const bool is_interior =
      around.is_known() && around.address != address && (around.is_live() || !known.is_freed());
  BadFree evidence(known.is_freed() && !is_interior ? trace::Kind::DoubleFree : trace::Kind::InvalidFree,
                   call, allocator, address);
  if (is_interior) {
    evidence.finding.where = Where::Interior;
    evidence.add_block(around);
    if (known.is_freed()) {
      evidence.add_context(trace::Role::PreviousFree, known.freed);
      evidence.add_context(trace::Role::PreviousAlloc, known.allocated);
    }
  } else if (known.is_freed()) {
    evidence.add_block(known);
  } else {
    aside([&] { locate_outside_blocks(evidence.finding); });
  }
  evidence.record();
}

}  // namespace whofreed

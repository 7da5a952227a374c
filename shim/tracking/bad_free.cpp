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

void add_previous_life(Evidence& evidence, const Block& block) {
  if (!block.is_freed()) return;
  evidence.add_context(trace::Role::PreviousFree, block.freed);
  evidence.add_context(trace::Role::PreviousAlloc, block.allocated);
}

}  // namespace

void report_bad_free(const Call& call, const Allocator& allocator, uintptr_t address, const Block& known,
                     trace::Severity severity, const Block& earlier) {
  if (!call.can_report()) return;
  // Once a live block covers the address, the freed one that started there is only its history.
  const Block around = allocator.ledger.containing(address);
  const bool is_interior =
      around.is_known() && around.address != address && (around.is_live() || !known.is_freed());
  BadFree evidence(known.is_freed() && !is_interior ? trace::Kind::DoubleFree : trace::Kind::InvalidFree,
                   call, allocator, address);
  evidence.finding.severity = severity;
  if (is_interior) {
    evidence.finding.where = Where::Interior;
    evidence.add_block(around);
    add_previous_life(evidence, known);
  } else if (known.is_freed()) {
    evidence.add_block(known);
    const Function* first_free = sites.function(known.freed.site);
    if (first_free != nullptr &&
        (first_free->is_reset || (allocator.is_pool && first_free->frees_from != allocator.name)))
      evidence.finding.detail = trace::Detail::EndedInBulk;
    add_previous_life(evidence, earlier);
  } else if (allocator.has_handles) {
    evidence.finding.where = Where::Unknown;
  } else {
    aside([&] { locate_outside_blocks(evidence.finding); });
  }
  evidence.record();
}

void report_wrong_allocator(const Call& call, const Allocator& owner, const Block& block,
                            trace::Severity severity) {
  if (!call.can_report()) return;
  BadFree evidence(trace::Kind::MismatchedFree, call, owner, block.address);
  evidence.add_block(block);
  evidence.finding.severity = severity;
  evidence.finding.detail = trace::Detail::WrongAllocator;
  evidence.record();
}

}  // namespace whofreed

#include "shim/heap/mismatch.h"

#include "shim/base/lock.h"
#include "shim/heap/private_operators.h"
#include "shim/record/process_record.h"
#include "shim/tracking/bad_free.h"

namespace whofreed {
namespace {

uint64_t alignment_of(Form form) { return form.alignment_bits != 0 ? uint64_t{1} << form.alignment_bits : 0; }

// Whether the side that looks wrong may really have been an operator that the shim does not see.
bool has_innocent_explanation(const Call& call, const Block& block, Family released) {
  const Family allocated = form_of(block).family;
  const bool is_array = allocated == Family::NewArray || released == Family::NewArray;
  // A foreign allocator's own functions may have ended that block and made another at its address.
  if (allocated == Family::Malloc)
    return !backend.pads() || may_be_private_operator(block.allocated.site, is_array);
  if (released == Family::Malloc) return may_be_private_operator(call.actor().site, is_array);
  return has_own_operators(allocated == Family::New ? block.allocated.site : call.actor().site);
}

}  // namespace

void report_mismatch(const Call& call, uintptr_t address, const Block& block, Release how) {
  // Blocks that the shim's operators made may outlive their use.
  if (!call.can_report() ||
      ((process_record().gaps & trace::kOwnOperators) != 0 && form_of(block).family != how.form.family))
    return;
  BadFree evidence(trace::Kind::MismatchedFree, call, heap, address);
  evidence.add_block(block);
  trace::Finding& finding = evidence.finding;
  // Telling an error from a note reads files, so a repeat of either comes first.
  for (const trace::Severity severity : {trace::Severity::Note, trace::Severity::Error}) {
    finding.severity = severity;
    if (evidence.counted_as_repeat()) return;
  }
  const Form form = form_of(block);
  if (form.family != how.form.family) {
    finding.detail = trace::Detail::WrongFamily;
    aside([&] {
      if (address == block.address && has_innocent_explanation(call, block, how.form.family))
        finding.severity = trace::Severity::Note;
    });
  } else if (form.alignment_bits != how.form.alignment_bits) {
    finding.detail = trace::Detail::WrongAlignment;
    finding.given = alignment_of(how.form);
    finding.expected = alignment_of(form);
  } else {
    finding.detail = trace::Detail::WrongSize;
    finding.given = how.size;
    finding.expected = block.size;
  }
  evidence.record();
}

Block block_behind_array_cookie(uintptr_t address, Release how) {
  if (!backend.sees_all()) return {};
  if (how.form.family == Family::NewArray) {
    const Block block = heap.ledger.find(address + sizeof(size_t));
    return form_of(block).family != Family::NewArray ? block : Block{};
  }
  // The cookie is padded to the alignment of the elements, and ends with their number.
  const Block block = heap.ledger.containing(address);
  const size_t cookie = address - block.address;
  if (!block.is_live() || form_of(block).family != Family::NewArray ||
      (cookie != sizeof(size_t) &&
       cookie != std::max<size_t>(alignment_of(form_of(block)), alignof(max_align_t)))) {
    return {};
  }
  const auto count = load<size_t>(address - sizeof(size_t));
  return count != 0 && (block.size - cookie) % count == 0 ? block : Block{};
}

}  // namespace whofreed

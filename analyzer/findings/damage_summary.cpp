#include "analyzer/findings/damage_summary.h"

#include <fmt/core.h>

#include "analyzer/findings/phrases.h"
#include "analyzer/findings/vocabulary.h"
#include "analyzer/prose.h"

namespace whofreed::report {
namespace {

using namespace phrases;
using trace::Detail;
using trace::Role;

std::string noticed(const Finding& finding) {
  if (finding.facts.moment == trace::Moment::None) return "";
  return fmt::format(
      " This came to light {}.",
      pick(finding.facts.moment,
           {"", "when the block was freed", "when the block left the quarantine", "at exit", "at an exec",
            "when the process crashed", "when a signal ended the process", "at a snapshot"}));
}

// ": the byte at offset 8 changed", or nothing. Without the earlier bytes, a checksum gives only a range.
std::string extent(const Finding& finding) {
  const auto change = finding.change();
  if (!change) return "";
  const auto [first, last] = std::pair(change->first, change->second - 1);
  if (first == last) return fmt::format(": the byte at offset {} changed", first);
  const bool is_exact = (finding.is(trace::Kind::Overflow) && first >= 0) ||
                        (finding.raw != nullptr && !finding.raw->bytes_before.empty());
  return is_exact ? fmt::format(": the bytes at offsets {} to {} changed", first, last)
                  : fmt::format(": the change lies within offsets {} to {}", first, last);
}

// "at offset 40, 8 bytes past the end of"
std::string place_in_block(const Finding& finding) {
  const trace::Finding& facts = finding.facts;
  if (facts.address < facts.block)
    return fmt::format("{} before the start of", counted(facts.block - facts.address, "byte"));
  const uint64_t offset = facts.address - facts.block;
  const std::string at = "at offset " + with_commas(offset);
  if (offset < facts.size) return at + " of";
  return fmt::format("{}, {} past the end of", at,
                     offset == facts.size ? "just" : counted(offset - facts.size, "byte"));
}

// "a block of 8 bytes that it had already freed"
std::string block_and_state(const Finding& finding, const std::string& by_freer,
                            const std::string& by_owner) {
  if (finding.event(Role::Free) != nullptr)
    return fmt::format("{} that {} had already {}", block(finding), by_freer, ending_of_block(finding));
  return fmt::format("{} that {} allocated", block(finding), by_owner);
}

}  // namespace

std::string overflow_summary(const Finding& finding) {
  const Detail detail = finding.facts.detail;
  std::string doubt;
  if (detail == Detail::RanThrough) doubt = ", and the write may have gone further";
  if (detail == Detail::OnlyGuardEnd)
    doubt = ", which may also be a write before the start of the next block";
  return fmt::format("Something wrote {} of {} that {} allocated{}{}.{}",
                     detail == Detail::BeforeStart ? "just before the start" : "past the end", block(finding),
                     actor(finding, Role::Alloc), extent(finding), doubt, noticed(finding));
}

std::string write_after_free_summary(const Finding& finding) {
  return fmt::format(
      "Something wrote to {} after {} had freed it{}.{}", block(finding), actor(finding, Role::Free),
      finding.change() ? extent(finding) : ". Where in the block is not known", noticed(finding));
}

std::string access_summary(const Finding& finding) {
  return fmt::format("{} {} {} {}.", actor(finding, Role::Call),
                     finding.facts.detail == Detail::AccessRead ? "read" : "wrote", place_in_block(finding),
                     block_and_state(finding, other_actor(finding, Role::Free, Role::Call),
                                     other_actor(finding, Role::Alloc, Role::Call)));
}

std::string fault_place(const Finding& finding) {
  if (!finding.is_fault_near_block()) return "";
  return fmt::format(" That address lies {} {}{}.", place_in_block(finding),
                     block_and_state(finding, actor(finding, Role::Free), actor(finding, Role::Alloc)),
                     finding.event(Role::Free) == nullptr ? " and that is still live" : "");
}

}  // namespace whofreed::report

#include "analyzer/findings/buffer_summary.h"

#include <fmt/core.h>

#include "analyzer/findings/phrases.h"
#include "analyzer/prose.h"

namespace whofreed::report {
namespace {

using namespace phrases;
using trace::Detail;
using trace::Role;

// "writes 48 bytes into", "reads 8 bytes from offset 16 of"
std::string access(const Finding& finding) {
  const trace::Finding& facts = finding.facts;
  const bool reads = facts.detail == Detail::BufferRead;
  const std::string_view writes = facts.detail == Detail::BufferPosted ? "may write up to" : "writes";
  const std::string amount = fmt::format("{} {}", reads ? "reads" : writes, counted(facts.given, "byte"));
  if (facts.address == facts.block) return amount + (reads ? " from" : " into");
  if (facts.address < facts.block)
    return fmt::format("{}, starting {} before", amount, counted(facts.block - facts.address, "byte"));
  return fmt::format("{} at offset {} of", amount, with_commas(facts.address - facts.block));
}

std::string excess(const trace::Finding& facts) {
  const uint64_t end = facts.address + facts.given;
  const uint64_t block_end = facts.block + facts.size;
  if (end <= block_end || facts.size == 0) return "";
  return fmt::format(": {} past its end", counted(end - block_end, "byte"));
}

std::string size_range(const SizeClass& sizes) {
  const auto amount = [](uint64_t bytes) { return bytes < 1024 ? counted(bytes, "byte") : byte_size(bytes); };
  const std::string largest = amount(sizes.largest);
  const std::string smallest = amount(sizes.smallest);
  return smallest == largest ? largest : fmt::format("{} to {}", smallest, largest);
}

}  // namespace

std::string buffer_summary(const Finding& finding) {
  const std::string text = fmt::format("{} called {}, which {} {}", actor(finding, Role::Call),
                                       function_of(finding, Role::Call), access(finding), block(finding));
  if (finding.is(trace::Kind::UseAfterFree)) {
    return fmt::format("{} that {} had already {}.", text, other_actor(finding, Role::Free, Role::Call),
                       ending_of_block(finding));
  }
  return fmt::format("{} that {} allocated{}.{}", text, other_actor(finding, Role::Alloc, Role::Call),
                     excess(finding.facts),
                     finding.facts.detail == Detail::BufferPosted
                         ? " This is only a note: no message that was too long for the block was seen."
                         : "");
}

std::string free_in_flight_summary(const Finding& finding) {
  return fmt::format("{} {} {} while a request that {} had started with {} was still using it.",
                     actor(finding, Role::BadFree),
                     contains(function_of(finding, Role::BadFree), "realloc") ? "resized" : "freed",
                     block(finding), other_actor(finding, Role::Call, Role::BadFree),
                     function_of(finding, Role::Call));
}

std::string uneven_size_summary(const Finding& finding) {
  std::vector<std::string> parts;
  parts.reserve(finding.sizes.size());
  for (const SizeClass& sizes : finding.sizes)
    parts.push_back(fmt::format("{} on {}", size_range(sizes), describe(sizes.ranks)));
  return fmt::format("The most that this call of {} asked for was {}.", function_of(finding, Role::Alloc),
                     join_some(parts));
}

}  // namespace whofreed::report

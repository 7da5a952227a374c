#include "analyzer/findings/leak_summary.h"

#include <fmt/format.h>

#include "analyzer/findings/phrases.h"
#include "analyzer/prose.h"

namespace whofreed::report {
namespace {

using namespace phrases;
using trace::Role;

std::string leaked_blocks(const Finding& leak) {
  if (leak.count == 1) return block(leak);
  return fmt::format("{}{} with {} in all{}", counted(leak.count, "block"),
                     leak.is_in_pool() ? " from " + pool(leak) : "", counted(leak.leaked_bytes, "byte"),
                     on_device(leak));
}

}  // namespace

std::string leak_summary(const Finding& finding) {
  const std::string owner = actor(finding, Role::Alloc);
  const std::string function = function_of(finding, Role::Alloc);
  if (finding.is_on_heap()) {
    return fmt::format("{} to {} that {} got from {}.",
                       finding.is_indirect_leak() ? "Only other leaked blocks point" : "Nothing points",
                       leaked_blocks(finding), owner, function);
  }
  const std::string all = finding.count == 1 ? "it" : "them";
  std::string text =
      fmt::format("{} got {} from {} and never freed {}.", owner, leaked_blocks(finding), function, all);
  if (finding.reclaimed == 0) return text;
  return fmt::format("{} {} reclaimed {}.", text,
                     finding.event(Role::Free) != nullptr ? function_of(finding, Role::Free) : "A reset",
                     finding.reclaimed == finding.count ? all : with_commas(finding.reclaimed) + " of them");
}

}  // namespace whofreed::report

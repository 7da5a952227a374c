#include "analyzer/findings/phrases.h"

#include <fmt/core.h>

#include "analyzer/findings/explain.h"
#include "analyzer/prose.h"

namespace whofreed::report::phrases {

using trace::Role;

std::string actor(const Finding& finding, Role role) {
  const Event* event = finding.event(role);
  return describe(event != nullptr ? event->thread : Thread{}, *finding.process);
}

std::string other_actor(const Finding& finding, Role role, Role subject) {
  const Event* event = finding.event(role);
  const Event* first = finding.event(subject);
  const bool same =
      event != nullptr && first != nullptr && event->thread.id != 0 && event->thread.is(first->thread);
  return same ? "it" : actor(finding, role);
}

std::string function_of(const Finding& finding, Role role) {
  const Event* event = finding.event(role);
  return event != nullptr && !event->function.empty() ? event->function : "an unknown function";
}

std::string pool(const Finding& finding) { return fmt::format("the pool \"{}\"", finding.allocator); }

// A description need not give the size.
std::string plain_block(const Finding& finding) {
  if (finding.is_in_pool() && finding.facts.size == 0) return "a block";
  return "a block of " + counted(finding.facts.size, "byte");
}

std::string block(const Finding& finding) {
  return finding.is_in_pool() ? fmt::format("{} from {}", plain_block(finding), pool(finding))
                              : plain_block(finding);
}

}  // namespace whofreed::report::phrases

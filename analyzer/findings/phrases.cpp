#include "analyzer/findings/phrases.h"

#include <fmt/core.h>

#include "analyzer/findings/explain.h"
#include "analyzer/prose.h"

namespace whofreed::report::phrases {

using trace::Role;

std::string actor(const Finding& finding, Role role) {
  const Event* event = finding.event(role);
  return describe_thread(finding, event != nullptr ? *event : Event{});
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

// A pool's description need not give the size, and a GPU's handles may have none.
std::string plain_block(const Finding& finding) {
  const std::string_view noun = block_noun(finding.allocator);
  const bool may_lack_size = finding.is_in_pool() || is_gpu(api_of_allocator(finding.allocator));
  if (may_lack_size && finding.facts.size == 0) return std::string(noun);
  return fmt::format("{} of {}", noun, counted(finding.facts.size, "byte"));
}

std::string block(const Finding& finding) {
  return finding.is_in_pool() ? fmt::format("{} from {}", plain_block(finding), pool(finding))
                              : plain_block(finding) + on_device(finding);
}

std::string on_device(const Finding& finding) {
  constexpr size_t kDevicesNamed = 8;
  if (finding.facts.device == 0) return "";
  const bool is_on_host =
      finding.allocator.ends_with("-pinned") || finding.allocator.ends_with("-registered");
  const std::string lead = is_on_host ? " for device" : " on device";
  if (!finding.is(trace::Kind::Leak) || finding.devices.size() == 1)
    return fmt::format("{} {}", lead, finding.facts.device - 1);
  std::vector<std::string> numbers;
  numbers.reserve(finding.devices.size());
  for (const uint32_t device : finding.devices) numbers.push_back(std::to_string(device));
  return lead + "s " + join_some(numbers, kDevicesNamed);
}

std::string ending_of_block(const Finding& finding) {
  const std::string function = function_of(finding, Role::Free);
  if (finding.facts.detail != trace::Detail::EndedInBulk)
    return contains(function, "realloc") ? "given up to " + function : "freed";
  return fmt::format("ended with {}, {}", function,
                     is_gpu(api_of_allocator(finding.allocator))
                         ? "along with the context that held it"
                         : "by resetting the pool or freeing the chunk that held the block");
}

}  // namespace whofreed::report::phrases

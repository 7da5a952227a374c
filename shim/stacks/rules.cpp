#include "shim/stacks/rules.h"

#include <bit>

#include "shim/base/lock.h"
#include "shim/stacks/unwinder.h"

namespace whofreed {

constinit Rules rules{};

namespace {

// Generated code has ever new addresses, and its rule is always the same.
constexpr size_t kMaxRulesWithGeneratedCode = size_t{1} << 20;

}  // namespace

uint64_t learn_rule(uintptr_t return_address) {
  FrameRule rule{};
  aside([&] {
    rule = derive_rule(return_address);
    if (rule.module != 0 || rules.by_return_address.size() < kMaxRulesWithGeneratedCode) {
      rules.by_return_address.store(return_address, std::bit_cast<uint64_t>(rule));
    }
  });
  return std::bit_cast<uint64_t>(rule);
}

void notice_loader_free(uintptr_t block) {
  const Lock lock;
  const Module* unloaded = forget_module(block);
  if (unloaded == nullptr) return;
  rules.by_return_address.update_each([&](uint64_t /*return_address*/, uint64_t rule) {
    return std::bit_cast<FrameRule>(rule).module == unloaded->id ? 0 : rule;
  });
  rules.unloads.fetch_add(1, std::memory_order_release);
}

}  // namespace whofreed

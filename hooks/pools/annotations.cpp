// The other end of include/whofreed.h.
#include "hooks/export.h"
#include "include/whofreed.h"
#include "shim/base/lock.h"
#include "shim/pools/pool_call.h"
#include "shim/process/settings.h"
#include "shim/process/start.h"
#include "shim/stacks/rules.h"

namespace whofreed {
namespace {

using trace::PoolRole;
using Annotations = std::array<EntryPoint, 3>;  // by event

constinit WordMap by_name_address;
constinit WordMap by_pool;

Annotations* annotations_of(Pool& pool) {
  if (const uint64_t known = by_pool.find(address_of(&pool))) return pointer_to<Annotations>(known);
  auto* made = permanent<Annotations>();
  if (made == nullptr) return nullptr;
  (*made)[WHOFREED_EVENT_ALLOC] = {.function = {"whofreed_alloc"}, .role = PoolRole::Alloc};
  (*made)[WHOFREED_EVENT_FREE] = {.function = {"whofreed_free"}, .role = PoolRole::Free};
  (*made)[WHOFREED_EVENT_RESET] = {.function = {"whofreed_reset"}, .role = PoolRole::Reset};
  for (EntryPoint& entry : *made) {
    entry.pool = &pool;
    entry.state = trace::HookState::Annotated;
    entry.family = Family::Any;
    record_entry_point(entry);
  }
  by_pool.store(address_of(&pool), address_of(made));
  return made;
}

Annotations* annotations_named(const char* name) {
  auto* known = pointer_to<Annotations>(by_name_address.find(address_of(name)));
  // Another library may have come to that address.
  if (known != nullptr && strcmp(known->front().pool->name, name) == 0) return known;
  ensure_started();
  if (is_idle) return nullptr;
  aside([&] {
    Pool* pool = pool_named(name, {.can_reset = true});
    known = pool != nullptr ? annotations_of(*pool) : nullptr;
    by_name_address.store(address_of(name), address_of(known));
  });
  return known;
}

}  // namespace

WHOFREED_HOOK int whofreed_annotate(int event, const char* name, const void* pool, const void* block,
                                    size_t size) {
  const Annotations* annotations = annotations_named(name != nullptr ? name : "pool");
  if (annotations == nullptr || static_cast<size_t>(event) >= annotations->size()) return 1;
  PoolCall call{.entry = &(*annotations)[event],
                .caller = this_caller(),
                .instance = address_of(pool),
                .block = event == WHOFREED_EVENT_FREE ? address_of(block) : 0,
                .size = size};
  if (!begin_pool_call(call)) return 0;
  end_pool_call(call, true, event == WHOFREED_EVENT_ALLOC ? address_of(block) : 0);
  return 1;
}

}  // namespace whofreed

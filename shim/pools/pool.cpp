#include "shim/pools/pool.h"

namespace whofreed {
namespace {

constinit std::atomic<Pool*> newest_pool;

}  // namespace

Pool* pool_named(std::string_view name, const Pool::Traits& traits) {
  for (Pool* pool = first_pool(); pool != nullptr; pool = pool->next) {
    if (pool->name == name) return pool;
  }
  auto* pool = permanent<Pool>();
  if (pool == nullptr) return nullptr;
  pool->name = keep_text(name).data();
  pool->traits = traits;
  for (Allocator& level : pool->all_levels) {
    level.name = traits.is_heap ? "heap" : pool->name;
    level.is_pool = true;
    level.has_handles = traits.has_handles;
  }
  pool->next = first_pool();
  newest_pool.store(pool, std::memory_order_release);
  return pool;
}

const std::atomic<Pool*>& pool_list() { return newest_pool; }

}  // namespace whofreed

#include "shim/history/names.h"

#include <atomic>

#include "common/history_format.h"
#include "shim/base/lock.h"
#include "shim/process/settings.h"
#include "shim/record/catalog.h"
#include "shim/record/trace_file.h"

namespace whofreed::history {
namespace {

enum class Mention : uint8_t { None, Cited, Hidden };

constexpr size_t kModuleIds = size_t{1} << 8 * sizeof(ModuleId);

constinit std::array<std::atomic<const char*>, kMaxAllocators> allocator_names{};
constinit std::atomic<Mention>* mentions;

[[gnu::noinline]] Mention mention_module(ModuleId id) {
  aside([id] {
    const Module* module = module_by_id(id);
    const bool is_hidden = module != nullptr && module->is_shim;
    if (!is_hidden) cite_module(id);
    flush_trace(Flush::NewRecords);
    mentions[id] = is_hidden ? Mention::Hidden : Mention::Cited;
  });
  return mentions[id];
}

}  // namespace

uint8_t number_of_allocator(const char* name) {
  for (uint8_t number = 0;; ++number) {
    const bool is_last = number == kMaxAllocators - 1;
    const char* known = allocator_names[number].load(std::memory_order_acquire);
    if (known == nullptr && allocator_names[number].compare_exchange_strong(known, is_last ? "others" : name))
      return number;
    if (known == name || is_last) return number;
  }
}

const char* allocator_name(size_t number) { return allocator_names[number].load(std::memory_order_acquire); }

CitedStack cite_frames(SiteId site, std::array<trace::Frame, kMaxDepth>& buffer) {
  const std::span all = sites.frames(site, buffer);
  size_t shown = 0;
  for (const trace::Frame frame : all) {
    Mention mention = mentions[frame.module()].load(std::memory_order_relaxed);
    if (mention == Mention::None) mention = mention_module(static_cast<ModuleId>(frame.module()));
    if (mention == Mention::Cited) buffer[shown++] = frame;
  }
  return {all.first(shown), all.size() == options.depth};
}

bool forget_cited_modules() {
  if (mentions != nullptr) unmap_pages(mentions, kModuleIds);
  mentions = static_cast<std::atomic<Mention>*>(map_pages(kModuleIds));
  return mentions != nullptr;
}

}  // namespace whofreed::history

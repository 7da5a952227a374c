#include "analyzer/history/callers.h"

#include "analyzer/findings/resolve.h"
#include "analyzer/symbols/names.h"

namespace whofreed::report {

Callers::Callers(const Process& process, Symbolizer& symbolizer)
    : process_(process), symbolizer_(symbolizer) {
  for (const trace::Thread& thread : process.threads) threads_.emplace(thread.identity.id, thread.identity);
}

void Callers::resolve(const HistoryFile& file) {
  for (auto next = sites_.begin(); next != sites_.end();) {
    const uint32_t chunk = next->first.chunk;
    file.for_each_site(chunk, [&](uint32_t ordinal, std::string_view function, const RawStack& stack) {
      if (next == sites_.end() || next->first != SitePlace{chunk, ordinal}) return;
      Site& site = next++->second;
      site.function = plain_name(std::string(function));
      site.stack = &symbolizer_.stack(process_, stack, site.function);
    });
    next = sites_.lower_bound({chunk + 1, 0});
  }
}

Event Callers::of(const BlockEvent& event) {
  const auto known = threads_.find(event.thread);
  const RawEvent raw{
      {.role = event.change == BlockChange::Alloc ? trace::Role::Alloc : trace::Role::Free,
       .thread = known != threads_.end() ? known->second : trace::ThreadIdentity{event.thread}}};
  Event resolved = resolve_event(raw, process_, symbolizer_);
  const Site& site = sites_[event.site];
  resolved.function = site.function;
  if (site.stack != nullptr) resolved.stack = site.stack;
  return resolved;
}

}  // namespace whofreed::report

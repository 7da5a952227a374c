#include "analyzer/history/story.h"

#include "analyzer/history/callers.h"

namespace whofreed::report {

std::vector<Story> tell_stories(const std::vector<Lives*>& watched, const Process& process,
                                const HistoryReader& reader, Symbolizer& symbolizer) {
  Callers callers(process, symbolizer);
  for (const Lives* lives : watched) {
    for (const RawLife& life : lives->kept()) {
      for (const auto& event : {life.began, life.failed_release, life.ended}) {
        if (event) callers.want(*event);
      }
    }
  }
  callers.resolve(reader.file());
  const auto told = [&](const std::optional<BlockEvent>& event) {
    return event ? std::optional(LifeEvent{event->time, event->change, callers.of(*event)}) : std::nullopt;
  };
  std::vector<Story> stories;
  for (const Lives* lives : watched) {
    Story& story = stories.emplace_back(
        Story{&process, lives->address(), reader.span(), {}, lives->count(), lives->later_count()});
    for (const RawLife& life : lives->kept()) {
      const BlockEvent& block = life.block();
      story.lives.push_back({life.number, reader.allocators()[block.allocator], block.address, block.size,
                             told(life.began), told(life.failed_release), told(life.ended),
                             life.is_displaced});
    }
  }
  return stories;
}

}  // namespace whofreed::report

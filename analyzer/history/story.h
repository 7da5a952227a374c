// What a process's history tells about one address. Times are nanoseconds since the epoch.
#pragma once

#include <optional>

#include "analyzer/findings/finding.h"
#include "analyzer/history/address_watcher.h"
#include "analyzer/history/reader.h"

namespace whofreed::report {

class Symbolizer;

struct LifeEvent {
  uint64_t time = 0;
  BlockChange change{};
  Event call;
};

// As RawLife.
struct Life {
  uint64_t number = 0;
  std::string allocator;
  uint64_t address = 0;
  uint64_t size = 0;
  std::optional<LifeEvent> began;
  std::optional<LifeEvent> failed_release;
  std::optional<LifeEvent> ended;
  bool is_displaced = false;
};

struct Story {
  const Process* process = nullptr;
  uint64_t address = 0;
  HistorySpan span;
  std::vector<Life> lives;
  uint64_t life_count = 0;   // with those that were left out before
  uint64_t later_lives = 0;  // that began after a finding
};

// One for each of `watched`, which have seen all that `reader` had.
std::vector<Story> tell_stories(const std::vector<Lives*>& watched, const Process& process,
                                const HistoryReader& reader, Symbolizer& symbolizer);

}  // namespace whofreed::report

#pragma once

#include <string>
#include <vector>

#include "common/history_format.h"

namespace whofreed::report {

// Makes the bytes of a history file from docs/history-format.md, in the plainest forms that it allows.
class HistoryBuilder {
 public:
  struct Change {
    uint64_t time = 0;
    history::BlockChange change{};
    uint64_t address = 0;
    uint64_t size = 0;
    std::string allocator = "heap";
  };
  struct Chunk {
    uint32_t writer = 0;  // its events are those of the thread with the next number
    uint64_t sequence = 0;
    uint64_t time = 0;
    uint64_t heap_balance = 0;
    std::vector<Change> changes;
  };

  history::Header header{.pid = 7};

  HistoryBuilder& add(const Chunk& chunk);
  HistoryBuilder& add_raw(history::ChunkHeader chunk, const std::string& records, uint32_t events);

  [[nodiscard]] std::string bytes() const;

  // LEB128.
  static std::string number(uint64_t value);

 private:
  std::string chunks_;
};

}  // namespace whofreed::report

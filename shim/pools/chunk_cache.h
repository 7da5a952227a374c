#pragma once

#include <array>
#include <cstdint>

namespace whofreed {

// The chunks that one thread's pool blocks came from lately. Valid when zeroed.
struct ChunkCache {
  struct Entry {
    const void* instance;
    uintptr_t start;
    size_t size;
    uint32_t level;
    uint32_t chunks_ended;  // the entry is good until this count changes
  };

  std::array<Entry, 8> entries;
};

}  // namespace whofreed

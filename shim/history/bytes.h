#pragma once

#include <cstdint>

#include "shim/base/memory.h"

namespace whofreed::history {

// Writes the parts of records. The caller has made sure of the room, with kSlack to spare.
struct Output {
  static constexpr size_t kSlack = sizeof(uint64_t);
  static constexpr size_t kLongestNumber = 10;

  uintptr_t next;

  void byte(uint8_t value) { store(next++, value); }

  void low_bytes(uint64_t value, size_t count) {
    store(next, value);
    next += count;
  }

  // LEB128.
  void number(uint64_t value) {
    for (; value >= 0x80; value >>= 7) byte(static_cast<uint8_t>(value | 0x80));
    byte(static_cast<uint8_t>(value));
  }

  // Without strlen, which would change the vector registers of a pool's caller.
  void text(const char* text, size_t limit) {
    const uintptr_t start = next++;
    uint8_t length = 0;
    for (; length < limit && text[length] != '\0'; ++length) byte(static_cast<uint8_t>(text[length]));
    store(start, length);
  }
};

}  // namespace whofreed::history

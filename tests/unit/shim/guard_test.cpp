#include "shim/heap/guard.h"

#include <gtest/gtest.h>

#include <vector>

namespace whofreed {
namespace {

TEST(Guard, CoversExactlyTheBytesFromTheEndOfTheBlockToTheEndOfItsSpan) {
  for (size_t size = 0; size < 100; ++size) {
    const size_t span = guarded_span(size);
    ASSERT_GE(span, size + 8);
    std::vector<uint8_t> bytes(span + 8);
    Guard(address_of(bytes.data()), size).write();
    for (size_t offset = 0; offset < bytes.size(); ++offset) {
      const bool is_guard = offset >= size && offset < span;
      ASSERT_EQ(bytes[offset] != 0, is_guard);
      ASSERT_EQ(Guard(address_of(bytes.data()), size).is_intact_at(address_of(&bytes[offset])), is_guard);
      bytes[offset] ^= 1;
      ASSERT_EQ(Guard(address_of(bytes.data()), size).is_intact(), !is_guard) << size << " " << offset;
      bytes[offset] ^= 1;
    }
  }
}

}  // namespace
}  // namespace whofreed

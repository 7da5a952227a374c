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
    write_guard(address_of(bytes.data()), size);
    for (size_t offset = 0; offset < bytes.size(); ++offset) {
      const bool is_guard = offset >= size && offset < span;
      ASSERT_EQ(bytes[offset], is_guard ? kGuardByte : 0);
      bytes[offset] ^= 1;
      ASSERT_EQ(is_guard_intact(address_of(bytes.data()), size), !is_guard) << size << " " << offset;
      bytes[offset] ^= 1;
    }
  }
}

}  // namespace
}  // namespace whofreed

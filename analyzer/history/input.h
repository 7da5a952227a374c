#pragma once

#include <cstdint>
#include <cstring>
#include <stdexcept>
#include <string>
#include <string_view>

namespace whofreed::report {

struct DamagedChunk : std::runtime_error {
  DamagedChunk() : std::runtime_error("is damaged") {}
};

// Reads the parts of a chunk's records. Zeros follow the bytes, so that a few numbers can be read before one
// `check` of them all.
class RecordInput {
 public:
  RecordInput() { assign({}); }
  RecordInput(const RecordInput&) = delete;
  RecordInput& operator=(const RecordInput&) = delete;

  void assign(std::string bytes) {
    bytes_ = std::move(bytes);
    bytes_.append(kSlack, '\0');
    next_ = bytes_.data();
    end_ = next_ + bytes_.size() - kSlack;
  }

  [[nodiscard]] bool at_end() const { return next_ >= end_; }

  void check(bool holds = true) const {
    if (!holds || next_ > end_) [[unlikely]] {
      throw DamagedChunk();
    }
  }

  [[nodiscard]] uint8_t peek() const { return static_cast<uint8_t>(*next_); }
  uint8_t byte() { return static_cast<uint8_t>(*next_++); }

  // `count` is below 8.
  uint64_t low_bytes(unsigned count) {
    uint64_t word = 0;
    std::memcpy(&word, next_, sizeof word);
    next_ += count;
    return word & ((uint64_t{1} << 8 * count) - 1);
  }

  // LEB128.
  uint64_t number() {
    uint64_t value = 0;
    for (int shift = 0; shift < 64; shift += 7) {
      const uint8_t part = byte();
      value |= uint64_t{part & 0x7fU} << shift;
      if (part < 0x80) return value;
    }
    throw DamagedChunk();
  }

  std::string_view text() {
    const size_t length = byte();
    check(static_cast<ptrdiff_t>(length) <= end_ - next_);
    next_ += length;
    return {next_ - length, length};
  }

 private:
  static constexpr size_t kSlack = 64;

  std::string bytes_;
  const char* next_ = nullptr;
  const char* end_ = nullptr;
};

}  // namespace whofreed::report

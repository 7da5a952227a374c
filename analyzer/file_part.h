#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>

namespace whofreed::report {

class RegularFile;

// A range of an open file's bytes. Several threads may read it at once. Throws as RegularFile does.
class FilePart {
 public:
  FilePart() = default;
  // All that the file has now.
  explicit FilePart(const std::string& path);

  [[nodiscard]] uint64_t size() const { return size_; }

  // As much of the range as lies inside this one.
  [[nodiscard]] FilePart part(uint64_t offset, uint64_t size) const;

  // Fills `into` from `offset` on, and returns how much of it: less only at the end.
  [[nodiscard]] size_t read(uint64_t offset, std::span<char> into) const;
  [[nodiscard]] std::string bytes() const;

  // Nothing unless all its bytes are there.
  template <typename T>
  [[nodiscard]] std::optional<T> read_at(uint64_t offset) const {
    T value;
    const bool is_whole = read(offset, {reinterpret_cast<char*>(&value), sizeof(T)}) == sizeof(T);
    return is_whole ? std::optional(value) : std::nullopt;
  }

 private:
  std::shared_ptr<const RegularFile> file_;
  uint64_t start_ = 0;
  uint64_t size_ = 0;
};

}  // namespace whofreed::report

#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string_view>

namespace whofreed::elf {

// A whole regular file, read-only. It neither allocates, nor changes errno, nor is a cancellation point.
class MappedFile {
 public:
  explicit MappedFile(const char* path);
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;
  ~MappedFile();

  // An errno value: EISDIR for a folder, ENODEV for a pipe or a device. The file then counts as empty.
  [[nodiscard]] int error() const { return error_; }
  [[nodiscard]] std::string_view bytes() const { return {start_, size_}; }

  // Empty if the range is not inside the file, or not aligned.
  template <typename T>
  [[nodiscard]] std::span<const T> array(uint64_t offset, uint64_t length) const {
    if (offset > size_ || length > size_ - offset || offset % alignof(T) != 0) return {};
    return {reinterpret_cast<const T*>(start_ + offset), length / sizeof(T)};
  }

 private:
  int map(const char* path);

  const char* start_ = nullptr;
  size_t size_ = 0;
  int error_;
};

// The string that starts at `offset` in a table of them.
inline std::string_view string_at(std::span<const char> table, size_t offset) {
  if (offset >= table.size()) return {};
  const std::string_view rest(table.data() + offset, table.size() - offset);
  return {rest.data(), std::min(rest.find('\0'), rest.size())};
}

}  // namespace whofreed::elf

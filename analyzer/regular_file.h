#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>

namespace whofreed::report {

// A file open for reading. Paths come from traces and debug information, so anything that could block or act,
// such as a FIFO, a device or a file in /proc, is refused. Failures throw std::runtime_error, which completes
// "<file> ...".
class RegularFile {
 public:
  explicit RegularFile(const std::filesystem::path& path);
  RegularFile(const RegularFile&) = delete;
  RegularFile& operator=(const RegularFile&) = delete;
  ~RegularFile();

  // A copy of the first `limit` bytes, or of all if there are fewer.
  [[nodiscard]] std::string read(uint64_t limit) const;
  // Fills `into` from `offset` on, and returns how much of it: less only at the end.
  [[nodiscard]] size_t read(uint64_t offset, std::span<char> into) const;

  [[nodiscard]] uint64_t size() const { return size_; }
  // Nanoseconds since the epoch.
  [[nodiscard]] uint64_t modified_at() const { return modified_at_; }
  [[nodiscard]] int descriptor() const { return descriptor_; }
  // For when a library has taken the descriptor over.
  void release() { descriptor_ = -1; }

 private:
  int descriptor_ = -1;
  uint64_t size_ = 0;
  uint64_t modified_at_ = 0;
};

}  // namespace whofreed::report

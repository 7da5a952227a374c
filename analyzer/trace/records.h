#pragma once

#include <algorithm>
#include <cstring>
#include <optional>
#include <string_view>
#include <vector>

#include "common/trace_format.h"

namespace whofreed::report {

// Bounds-checked access to the records of one file. The bytes must outlive it.
class Records {
 public:
  // `bytes` begins with the header. Records are taken up to the first one that is not whole.
  explicit Records(std::string_view bytes);

  // Where the whole records end.
  [[nodiscard]] size_t end() const { return end_; }

  // Nothing unless `ref` is the start of a T. A short record is zero-extended.
  template <typename T>
  [[nodiscard]] std::optional<T> get(trace::Ref ref) const {
    const std::string_view bytes = bytes_of(ref, T::kType);
    return bytes.empty() ? std::nullopt : std::optional(extended<T>(bytes));
  }

  // What follows the T at `ref` within its record.
  template <typename T>
  [[nodiscard]] std::string_view tail(trace::Ref ref) const {
    const std::string_view bytes = bytes_of(ref, T::kType);
    return bytes.substr(std::min(sizeof(T), bytes.size()));
  }

  // Calls visit(record, ref) for each T, in the file's order.
  template <typename T, typename Visit>
  void for_each(Visit visit) const {
    for (const Entry& entry : entries_) {
      if (entry.type == T::kType) visit(extended<T>(entry.bytes), entry.ref);
    }
  }

  // At most `limit` bytes of the Text at `ref`; empty if there is none.
  [[nodiscard]] std::string_view text(trace::Ref ref, size_t limit) const;

  // The bytes of the whole Frames of the Stack at `ref`.
  [[nodiscard]] std::string_view frames(trace::Ref ref) const;

 private:
  struct Entry {
    trace::Ref ref;
    trace::Type type;
    std::string_view bytes;
  };

  template <typename T>
  static T extended(std::string_view bytes) {
    std::array<char, sizeof(T)> whole{};
    bytes.copy(whole.data(), whole.size());
    T record;
    std::memcpy(&record, whole.data(), sizeof(T));
    return record;
  }

  [[nodiscard]] std::string_view bytes_of(trace::Ref ref, trace::Type type) const;

  std::vector<Entry> entries_;
  size_t end_ = sizeof(trace::Header);
};

}  // namespace whofreed::report

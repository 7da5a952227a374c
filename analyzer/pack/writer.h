#pragma once

#include <cstdio>
#include <string>
#include <string_view>

#include "analyzer/file_part.h"
#include "analyzer/pack/format.h"

namespace whofreed::report {

// Writes a pack that only its owner can read. It leaves no file behind, and replaces none, unless `finish`
// is reached. Failures throw std::runtime_error with one line for the user.
class PackWriter {
 public:
  PackWriter(std::string path, bool replace);
  PackWriter(const PackWriter&) = delete;
  PackWriter& operator=(const PackWriter&) = delete;
  ~PackWriter();

  void add_trace(std::string_view name, std::string_view bytes, uint64_t modified_at, uint64_t running_at);
  void add_history(const FilePart& history);
  void add_missing_history(std::string_view reason);
  void add_problem(std::string_view sentence);

  // Where the entries so far can be read.
  const std::string& draft();

  void finish(std::string_view symbols);

 private:
  void add_compressed(pack::Entry entry, std::string_view name, std::string_view bytes);
  void begin(pack::Entry entry, std::string_view name);
  void write(const void* bytes, size_t size);
  [[noreturn]] void fail() const;

  std::string path_;
  std::string draft_;  // empty once it is finished
  std::FILE* file_ = nullptr;
};

}  // namespace whofreed::report

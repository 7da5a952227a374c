// Where a command's result goes.
#pragma once

#include <cstdint>
#include <cstdio>
#include <memory>
#include <string>
#include <string_view>
#include <system_error>

namespace whofreed::report {

// Where it is going to be read.
struct Display {
  bool colour = false;
  std::string current_folder;

  // Relative to the current folder, if it lies below it.
  [[nodiscard]] std::string_view short_path(std::string_view path) const;
};

Display display_of(std::FILE* out);

struct OutputError : std::system_error {
  using system_error::system_error;
};

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

// Private like the trace, since a result quotes command lines and source code. `what` is for the error.
File create_private_file(const std::string& path, const std::string& what);

// Passes text on as it comes, so that a long result takes no memory. A failure throws OutputError.
class Output {
 public:
  // `what` is for that error: "the report".
  Output(std::FILE* file, std::string what) : file_(file), what_(std::move(what)) {}
  // Keeps all its text. A writer may stop once it is full, which is after `wanted` bytes.
  explicit Output(size_t wanted = SIZE_MAX) : wanted_(wanted) {}

  Output& operator<<(std::string_view text) {
    text_ += text;
    if (text_.size() >= kStep) flush();
    return *this;
  }
  // Must follow the last text.
  void flush();

  [[nodiscard]] bool is_full() const { return text_.size() > wanted_; }
  // What has not been passed on.
  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  static constexpr size_t kStep = size_t{64} << 10;

  std::FILE* file_ = nullptr;
  std::string what_;
  size_t wanted_ = SIZE_MAX;
  std::string text_;
};

}  // namespace whofreed::report

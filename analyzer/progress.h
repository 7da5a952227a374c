#pragma once

#include <cstddef>
#include <string_view>

namespace whofreed::report {

// A bar on stderr for work on many files, if that is a terminal. It leaves nothing behind.
class Progress {
 public:
  Progress(std::string_view activity, size_t steps);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  void step();

 private:
  std::string_view activity_;
  size_t steps_;
  size_t done_ = 0;
  bool visible_;
};

}  // namespace whofreed::report

#include "analyzer/progress.h"

#include <fmt/core.h>

#include "analyzer/prose.h"
#include "analyzer/terminal.h"

namespace whofreed::report {
namespace {

// Fewer are over before a bar could be seen.
constexpr size_t kMinSteps = 100;
constexpr size_t kWidth = 30;

}  // namespace

Progress::Progress(std::string_view activity, size_t steps)
    : activity_(activity), steps_(steps), visible_(steps >= kMinSteps && understands_escapes(stderr)) {}

Progress::~Progress() {
  if (visible_) std::fputs("\r\x1b[K", stderr);
}

void Progress::step() {
  if (!visible_ || done_++ % (steps_ / kMinSteps) != 0) return;
  const std::string bar(kWidth * done_ / steps_, '#');
  const std::string line = fmt::format("\rwhofreed: {} [{:<{}}] {} of {}", activity_, bar, kWidth,
                                       with_commas(done_), with_commas(steps_));
  std::fputs(line.c_str(), stderr);
}

}  // namespace whofreed::report

#include "analyzer/history/frames.h"

#include <set>
#include <unordered_set>

#include "analyzer/history/file.h"
#include "analyzer/progress.h"

namespace whofreed::report {

void for_each_history_stack(const Process& process,
                            const std::function<void(const std::string& function, const RawStack&)>& visit) {
  if (process.history.empty()) return;
  const HistoryFile file(process);
  std::unordered_set<uint64_t> frames;
  std::set<std::pair<uint64_t, std::string>> calls;
  Progress progress("reading the history", file.chunks().size());
  for (uint32_t chunk = 0; chunk < file.chunks().size(); ++chunk) {
    progress.step();
    file.for_each_site(chunk, [&](uint32_t /*ordinal*/, std::string_view function, const RawStack& stack) {
      if (stack.frames.empty()) return;
      bool is_new = calls.emplace(stack.frames.front().bits, function).second;
      for (const trace::Frame frame : stack.frames) is_new |= frames.insert(frame.bits).second;
      if (is_new) visit(std::string(function), stack);
    });
  }
}

}  // namespace whofreed::report

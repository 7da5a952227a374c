#include "analyzer/history/each_history.h"

#include "analyzer/output.h"

namespace whofreed::report {

std::vector<std::string> read_histories(std::span<const Process* const> processes,
                                        const std::function<void(const Process&, HistoryReader&)>& read,
                                        std::optional<uint64_t> only_address) {
  std::vector<std::string> problems;
  Progress progress("reading histories", processes.size());
  for (const Process* process : processes) {
    progress.step();
    try {
      HistoryReader reader(*process, only_address);
      read(*process, reader);
      if (!reader.problem().empty()) problems.push_back(reader.problem());
    } catch (const OutputError&) {
      throw;
    } catch (const std::runtime_error& error) {
      problems.push_back(history_name(*process) + ' ' + error.what());
    }
  }
  return problems;
}

}  // namespace whofreed::report

#include "analyzer/report_command.h"

#include <stdexcept>

namespace whofreed {

void add_report_options(CLI::App&, ReportOptions&) {}
void add_report_command(CLI::App&, int&) {}
Verdict write_report(const std::vector<std::filesystem::path>&, const TraceSelection&, const ReportOptions&,
                     std::FILE*) {
  throw std::runtime_error("reports cannot be written yet");
}

}  // namespace whofreed

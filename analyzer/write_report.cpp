#include <cerrno>
#include <system_error>

#include "analyzer/output.h"
#include "analyzer/report.h"
#include "analyzer/report_command.h"
#include "analyzer/trace/load.h"

namespace whofreed {
namespace {

const report::Format& format_named(const std::string& name) {
  for (const report::Format& format : report::kFormats) {
    if (format.name == name) return format;
  }
  throw std::runtime_error("there is no report format '" + name + "'");
}

void write_file(const std::string& path, const std::string& text) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "w"), &std::fclose);
  if (!file) throw std::system_error(errno, std::generic_category(), "cannot write " + path);
  report::write_out(file.get(), text, path);
}

}  // namespace

Verdict write_report(const std::vector<std::filesystem::path>& traces, const TraceSelection& selection,
                     const ReportOptions& options, std::FILE* out) {
  const report::Format& format = format_named(options.format);
  const report::Report report(report::load_trace(traces, selection), options);
  const report::Display display = report::display_of(out);
  report::write_out(out, format.render(report, display), "the report");
  if (!options.generated_suppressions.empty())
    write_file(options.generated_suppressions, report::render_suppressions(report, display));
  return report.outcome();
}

}  // namespace whofreed

#include <cerrno>
#include <system_error>

#include "analyzer/render/formats.h"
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

void write_as(const report::Format& format, const report::Report& report, std::FILE* file, std::string what) {
  report::Output out(file, std::move(what));
  format.render(report, report::display_of(file), out);
  out.flush();
}

void write_suppression_file(const report::Report& report, const std::string& path) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "w"), &std::fclose);
  if (!file) throw std::system_error(errno, std::generic_category(), "cannot write " + path);
  write_as(format_named("suppressions"), report, file.get(), path);
}

}  // namespace

Verdict write_report(const std::vector<std::filesystem::path>& traces, const TraceSelection& selection,
                     const ReportOptions& options, std::FILE* out) {
  const report::Format& format = format_named(options.format);
  const report::Report report(report::load_trace(traces, selection), options);
  write_as(format, report, out, "the report");
  if (!options.generated_suppressions.empty()) write_suppression_file(report, options.generated_suppressions);
  return report.outcome();
}

}  // namespace whofreed

#include <cerrno>
#include <cstdlib>
#include <system_error>

#include "analyzer/render/formats.h"
#include "analyzer/report.h"
#include "analyzer/report_command.h"
#include "analyzer/terminal.h"
#include "analyzer/trace/load.h"

namespace whofreed {
namespace {

bool wants_colour(std::FILE* out) {
  const char* no_color = std::getenv("NO_COLOR");
  return report::understands_escapes(out) && (no_color == nullptr || *no_color == '\0');
}

const report::Format& format_named(const std::string& name) {
  for (const report::Format& format : report::kFormats) {
    if (format.name == name) return format;
  }
  throw std::runtime_error("there is no report format '" + name + "'");
}

void write_all(const std::string& text, std::FILE* out, const std::string& what) {
  if (out == nullptr || std::fwrite(text.data(), 1, text.size(), out) != text.size() || std::fflush(out) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot write " + what);
}

}  // namespace

Verdict write_report(const std::vector<std::filesystem::path>& traces, const TraceSelection& selection,
                     const ReportOptions& options, std::FILE* out) {
  const report::Format& format = format_named(options.format);
  const report::Report report(report::load_trace(traces, selection), options);
  std::error_code no_current_folder;
  const report::Display display{wants_colour(out), std::filesystem::current_path(no_current_folder)};
  write_all(format.render(report, display), out, "the report");
  if (const std::string& path = options.generated_suppressions; !path.empty()) {
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "w"), &std::fclose);
    write_all(report::render_suppressions(report, display), file.get(), path);
  }
  return report.outcome();
}

}  // namespace whofreed

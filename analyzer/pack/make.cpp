#include "analyzer/pack/make.h"

#include <algorithm>
#include <set>

#include "analyzer/pack/reader.h"
#include "analyzer/pack/resolve.h"
#include "analyzer/pack/symbols_encoding.h"
#include "analyzer/pack/writer.h"
#include "analyzer/progress.h"
#include "analyzer/report.h"
#include "analyzer/trace/endings.h"
#include "analyzer/trace/load.h"

namespace whofreed::report {
namespace {

void copy_file(const TraceFile& file, uint64_t running_at, PackWriter& writer) {
  std::string bytes;
  try {
    bytes = file.read();
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(file.name + ' ' + error.what());
  }
  writer.add_trace(file.name, bytes, file.modified_at(), running_at);
}

void copy_history(const Process& process, PackWriter& writer, PackContents& contents) {
  FilePart history;
  try {
    history = process.file.beside(process.history);
  } catch (const std::runtime_error& error) {
    contents.problems.push_back(process.history + ' ' + error.what());
    writer.add_missing_history(error.what());
    return;
  }
  writer.add_history(history);
  ++contents.histories;
}

// Returns the files in the order in which it has written them.
std::vector<TraceFile> copy_trace(const Trace& trace, PackWriter& writer, PackContents& contents) {
  std::vector<TraceFile> copied;
  Progress progress("packing files", trace.processes.size());
  for (const Process& process : trace.processes) {
    progress.step();
    const bool is_running = process.ending.how == Ending::How::Running;
    copy_file(copied.emplace_back(process.file), is_running ? watched_until(process) : 0, writer);
    if (!process.history.empty()) copy_history(process, writer, contents);
  }
  for (const Launch& launch : trace.launches) copy_file(copied.emplace_back(launch.file), 0, writer);

  // The copy of a damaged file tells of the damage itself.
  std::set<std::string> told;
  for (const TraceFile& file : copied) told.insert(file.name + ' ');
  for (const std::string& problem : trace.file_problems) {
    const auto after = told.upper_bound(problem);
    if (after == told.begin() || !problem.starts_with(*std::prev(after))) writer.add_problem(problem);
    contents.problems.push_back(problem);
  }
  return copied;
}

// A running process has moved on meanwhile, so it is the copies that need symbols.
Trace read_copies(const std::string& draft, const std::vector<TraceFile>& originals) {
  TraceFiles copies;
  read_pack(draft, std::make_shared<PackedSymbols>(), copies);
  for (size_t i = 0; i < copies.files.size(); ++i) copies.files[i].symbols = originals.at(i).symbols;
  return read_trace(copies, {.all_runs = true});
}

void take_stock(const Trace& trace, const PackedSymbols& symbols, PackContents& contents) {
  contents.processes = trace.processes.size();
  for (const Process& process : trace.processes) {
    for (const RawFinding& finding : process.findings)
      contents.has_block_bytes |= (finding.record.bytes_now | finding.record.bytes_before) != 0;
  }
  std::set<std::pair<std::string_view, size_t>> lines;
  for (const auto& [key, answers] : symbols.modules) {
    contents.binaries += static_cast<size_t>(answers.has_file && !answers.frames.empty());
    for (const auto& [offset, frames] : answers.frames) {
      for (const Frame& frame : frames) {
        for (size_t i = 0; i < frame.context.size(); ++i) lines.emplace(frame.file, frame.context_start + i);
      }
    }
  }
  contents.source_lines = lines.size();
}

}  // namespace

PackContents make_pack(const PackRequest& request) {
  const TraceFiles found = find_trace_files(request.traces());
  PackWriter writer(request.output, request.replace);
  PackContents contents;
  const std::vector<TraceFile> copied = copy_trace(read_trace(found, request.selection), writer, contents);

  Report report(read_copies(writer.draft(), copied),
                {.symbols = request.options.symbols, .reads_history = false});
  Symbolizer& symbolizer = report.symbolizer();
  look_up_the_rest(report.trace(), symbolizer);
  const PackedSymbols symbols = symbolizer.answers();
  writer.finish(encode_symbols(symbols));

  take_stock(report.trace(), symbols, contents);
  contents.problems.insert(contents.problems.end(), symbolizer.problems().begin(),
                           symbolizer.problems().end());
  return contents;
}

}  // namespace whofreed::report

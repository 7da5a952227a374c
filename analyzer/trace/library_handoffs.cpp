#include "analyzer/trace/library_handoffs.h"

namespace whofreed::report {

LibraryHandoffs::LibraryHandoffs(const Records& records, const Process& process) : records_(records) {
  for (const auto& [id, module] : process.modules) libraries_[id] = library_at(module.path);
}

bool LibraryHandoffs::includes(const trace::Finding& finding) const {
  if (finding.kind != trace::Kind::CrossThreadFree) return false;
  const std::string_view allocator = records_.text(finding.allocator, SIZE_MAX);
  return (allocator.empty() || allocator == "heap") &&
         std::any_of(finding.events.begin(), finding.events.end(),
                     [this](trace::Ref event) { return is_made_by_library(event); });
}

bool LibraryHandoffs::is_made_by_library(trace::Ref event) const {
  const auto record = records_.get<trace::Event>(event);
  std::string_view frames = record ? records_.frames(record->stack) : "";
  for (; !frames.empty(); frames.remove_prefix(sizeof(trace::Frame))) {
    trace::Frame frame;
    std::memcpy(&frame, frames.data(), sizeof(frame));
    const auto found = libraries_.find(frame.module());
    if (found == libraries_.end() || found->second == Library::Other) break;
    if (found->second == Library::Mpi || found->second == Library::Gpu) return true;
  }
  return false;
}

}  // namespace whofreed::report

#pragma once

#include <map>

#include "analyzer/trace/model.h"
#include "analyzer/trace/records.h"
#include "common/libraries.h"

namespace whofreed::report {

// Knows the heap blocks that MPI and GPU libraries pass between their own threads. A rank can have hundreds
// of such findings, so they are told by their modules alone and never loaded.
class LibraryHandoffs {
 public:
  LibraryHandoffs(const Records& records, const Process& process);

  [[nodiscard]] bool includes(const trace::Finding& finding) const;

 private:
  [[nodiscard]] bool is_made_by_library(trace::Ref event) const;

  const Records& records_;
  std::map<uint32_t, Library> libraries_;
};

}  // namespace whofreed::report

#pragma once

#include <map>

#include "analyzer/findings/finding.h"
#include "analyzer/history/file.h"
#include "analyzer/symbols/symbolizer.h"

namespace whofreed::report {

// The function, stack and thread of chosen events. Only their chunks are read again.
class Callers {
 public:
  Callers(const Process& process, Symbolizer& symbolizer);

  void want(const BlockEvent& event) { sites_.try_emplace(event.site); }
  void resolve(const HistoryFile& file);

  // For an event that was wanted.
  [[nodiscard]] Event of(const BlockEvent& event);

 private:
  struct Site {
    std::string function;
    const Stack* stack = nullptr;
  };

  const Process& process_;
  Symbolizer& symbolizer_;
  std::map<uint32_t, trace::ThreadIdentity> threads_;
  std::map<SitePlace, Site> sites_;
};

}  // namespace whofreed::report

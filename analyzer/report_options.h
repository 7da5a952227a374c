// What the user asks of a report, and its answer in a word.
#pragma once

#include <string>

#include "analyzer/symbols/search.h"

namespace whofreed {

enum class CrossThread { Note, Error, Off };

struct ReportOptions {
  std::string format = "text";
  CrossThread cross_thread = CrossThread::Note;
  SymbolSearch symbols;
};

// Which of the files count. With nothing set they must all be of one run.
struct TraceSelection {
  std::string launch;
  std::string run;
  bool all_runs = false;
  bool latest = false;
};

enum class Verdict { Clean, Errors, NotWatched };

}  // namespace whofreed

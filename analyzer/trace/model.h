// A trace as it was recorded: no symbols, no grouping. Every string and number in it is untrusted.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "common/trace_format.h"

namespace whofreed::report {

struct Module {
  std::string path;
  std::string build_id;  // raw bytes
  uint64_t bias = 0;
  uint64_t file_size = 0;
  uint64_t modified_at = 0;
  bool is_executable = false;
};

struct RawStack {
  std::vector<trace::Frame> frames;
  bool truncated = false;
};

struct RawEvent {
  trace::Event record;
  std::string function;
};

struct RawFinding {
  trace::Finding record;
  std::string allocator;
  std::vector<RawEvent> events;
};

struct Hook {
  trace::Hook record;
  std::string pool;
  std::string origin;
  std::string function;
  std::string symbol;
  std::string reason;

  // Its pool is a module's own malloc or operators, whose findings are the heap's.
  [[nodiscard]] bool is_heap() const { return pool == "own-malloc" || pool == "own-new"; }
  [[nodiscard]] bool is(trace::HookState state) const { return record.state == state; }
};

// What Process and Launch records have in common.
struct Invocation {
  uint32_t pid = 0;
  std::string run;
  std::string launch;
  std::string host;
  std::vector<std::string> command;
};

struct Ending {
  enum class How { Unknown, Running, Exit, Signal, Exec };
  How how = How::Unknown;
  int value = 0;       // exit status or signal number
  std::string target;  // of an exec
};

// One program image.
struct Process : Invocation {
  trace::Header header;
  trace::Process record;
  std::string heap_library;
  Ending ending;
  bool is_program = false;        // an image of the process that its launch began with
  bool became_unwatched = false;  // called exec, and the new image left no trace
  std::map<uint32_t, Module> modules;
  std::map<trace::Ref, RawStack> stacks;
  std::vector<trace::Thread> threads;
  std::vector<RawFinding> findings;
  std::vector<Hook> hooks;

  // Null if the frame lies outside all modules.
  [[nodiscard]] const Module* module_of(trace::Frame frame) const {
    const auto found = modules.find(frame.module());
    return found != modules.end() ? &found->second : nullptr;
  }
};

struct Launch : Invocation {
  Ending ending;
  bool watched = false;  // its process left a trace
};

struct Trace {
  std::vector<Process> processes;  // in the order in which they started
  std::vector<Launch> launches;
  std::vector<std::string> file_problems;  // a sentence for each file that was not read whole
};

}  // namespace whofreed::report

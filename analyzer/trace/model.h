// A trace as it was recorded: no symbols, no grouping. Every string and number in it is untrusted.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "analyzer/trace/trace_file.h"
#include "common/trace_format.h"

namespace whofreed::report {

struct Module {
  std::string path;
  std::string build_id;  // raw bytes
  uint64_t bias = 0;
  uint64_t file_size = 0;
  uint64_t modified_at = 0;
  bool is_executable = false;
  const PackedSymbols* packed = nullptr;  // those of its process's file
};

struct RawStack {
  std::vector<trace::Frame> frames;
  bool truncated = false;
};

struct RawEvent {
  trace::Event record;
  std::string function;
};

struct RawHolder {
  RawEvent event;
  uint64_t blocks = 0;
  uint64_t bytes = 0;
};

struct RawGpuFailure {
  std::string status_name;
  std::string kernel;
  std::string device_architecture;
  uint64_t live_bytes = 0;
  std::vector<RawHolder> holders;
};

struct RawFinding {
  trace::Finding record;
  std::string allocator;
  std::vector<RawEvent> events;
  std::shared_ptr<const RawGpuFailure> gpu_failure;  // null for most
  std::string bytes_now;
  std::string bytes_before;
};

struct RawSiteUse {
  trace::SiteUse record;
  std::string allocator;
  std::optional<RawEvent> event;  // none for the sum over all sites
};

// The most that one call instruction asked for. A rank has hundreds.
struct Request {
  trace::Frame caller;
  uint64_t size = 0;
};

// A record with the one text that it refers to.
template <typename Record>
struct Named {
  Record record;
  std::string name;
};

struct RawGpu {
  std::vector<Named<trace::DeviceMemory>> memory;
  std::map<trace::Ref, Named<trace::GpuFunction>> functions;
  std::vector<Named<trace::GpuThread>> threads;  // the name is that of the last failed status
  std::shared_ptr<const trace::GpuActivity> activity;

  [[nodiscard]] bool is_used() const { return !memory.empty() || !functions.empty(); }
  [[nodiscard]] std::string function_name(trace::Ref ref) const {
    const auto found = functions.find(ref);
    return found != functions.end() ? found->second.name : "an unknown function";
  }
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
  TraceFile file;
};

struct Ending {
  enum class How { Unknown, Running, Exit, Signal, Exec, MpiAbort };
  How how = How::Unknown;
  int value = 0;       // exit status, signal number or error code
  std::string target;  // of an exec

  [[nodiscard]] bool is_success() const { return how == How::Exit && value == 0; }
};

// One program image.
struct Process : Invocation {
  trace::Header header;
  trace::Process record;
  std::string heap_library;
  std::string history;  // the name of its history file; empty without --history
  Ending ending;
  bool is_program = false;        // an image of the process that its launch, or its rank, began with
  bool became_unwatched = false;  // called exec, and the new image left no trace
  std::map<uint32_t, Module> modules;
  std::map<trace::Ref, RawStack> stacks;
  std::vector<trace::Thread> threads;
  std::vector<RawFinding> findings;
  std::vector<Hook> hooks;
  std::string chosen_ranks;
  std::optional<RawEvent> last_call;
  std::vector<Request> requests;
  std::map<uint64_t, RawEvent> huge_requests;  // by the bits of their caller
  std::vector<trace::HeapRanges::Range> heap_ranges;
  RawGpu gpu;
  std::vector<std::string> options;  // that would record it alike
  std::string folder;
  std::vector<Named<trace::GuardRule>> guard_rules;
  trace::Snapshots snapshots;
  std::vector<RawSiteUse> site_uses;

  [[nodiscard]] int rank() const { return record.rank; }
  [[nodiscard]] bool has_rank() const { return record.rank >= 0; }
  [[nodiscard]] bool has_inner_rank() const { return record.rank_source == trace::RankSource::InnerLauncher; }
  [[nodiscard]] bool uses_mpi() const { return record.mpi != trace::MpiState::NotStarted; }

  // Null if the frame lies outside all modules.
  [[nodiscard]] const Module* module_of(trace::Frame frame) const {
    const auto found = modules.find(frame.module());
    return found != modules.end() ? &found->second : nullptr;
  }
};

struct Launch : Invocation {
  Ending ending;
  bool watched = false;      // its process, or a rank that it started, left a trace
  bool is_launcher = false;  // it only started the ranks, and was not meant to be watched
  std::string only;          // the list of --only
};

struct Trace {
  std::vector<Process> processes;  // in the order in which they started
  std::vector<Launch> launches;
  std::vector<std::string> file_problems;  // a sentence for each file that was not read whole
  bool is_one_launch = false;              // the run's other launches were left out
};

}  // namespace whofreed::report

#include "shim/record/process_record.h"

#include <atomic>

#include "common/environment.h"
#include "shim/base/fork_page.h"
#include "shim/base/kernel.h"
#include "shim/base/memory.h"
#include "shim/process/settings.h"
#include "shim/record/catalog.h"
#include "shim/record/trace_file.h"

namespace whofreed {
namespace {

constexpr size_t kMaxCommandBytes = 8192;

constinit trace::Process unrecorded;
constinit trace::Ref recorded;
// This process's, or else that of the nearest ancestor whose file is mapped.
constinit trace::Process* mapped_record;
constinit bool leans_on_ancestor;
constinit std::atomic<uint32_t> gaps;
constinit std::string_view flags;
constinit std::string_view heap_library_path;

trace::Ref write_command() {
  std::array<char, kMaxCommandBytes> arguments;
  const size_t length = File("/proc/self/cmdline", O_RDONLY).read(arguments);
  return write_text(length > 0 ? std::string_view(arguments.data(), length) : program_invocation_name);
}

// From the environment, before the program can change it.
std::string_view recording_flags() {
  FixedText<kMaxCommandBytes> words;
  for (const OptionSpec& spec : option_specs()) {
    const std::string_view value = variable(spec.variable.data());
    if (spec.flag.empty() || spec.variable == kOutputVariable || value.empty() || value == spec.default_value)
      continue;
    if (spec.value_name.empty()) {
      words << spec.flag << '\0';
      continue;
    }
    all_of_list(value, [&](std::string_view item) {
      words << spec.flag << '\0' << item << '\0';
      return true;
    });
  }
  return keep_text(words.view());
}

trace::Ref write_folder() {
  std::array<char, PATH_MAX> path;
  return kernel(SYS_getcwd, path.data(), path.size()) > 0 ? write_text(path.data()) : 0;
}

void append_with_texts() {
  unrecorded.run = write_text(destination.run.view());
  unrecorded.launch = write_text(destination.launch.view());
  unrecorded.host = write_text(host_name().view());
  unrecorded.command = write_command();
  unrecorded.heap_library = write_text(heap_library_path);
  unrecorded.chosen_ranks = write_text(options.ranks.text());
  unrecorded.options = write_text(flags);
  unrecorded.folder = write_folder();
  recorded = append(unrecorded);
}

trace::Process& nearest_mapped_record() { return leans_on_ancestor ? *mapped_record : process_record(); }

uint32_t this_user() { return static_cast<uint32_t>(kernel(SYS_geteuid)) + 1; }

void note_spare_folder() {
  if (trace_folder() == destination.folder.view()) return;
  note_child_in_spare_folder();
  process_record().spare_owner = unrecorded.spare_owner = this_user();
}

}  // namespace

void write_process_record(trace::Heap heap, std::string_view heap_library, bool forked, const Rank& rank) {
  const int pid = fork_page.pid;
  if (!forked) flags = recording_flags();
  heap_library_path = heap_library;
  leans_on_ancestor = mapped_record != nullptr;
  recorded = 0;
  unrecorded = {.pid = static_cast<uint32_t>(pid),
                .parent_pid = static_cast<uint32_t>(kernel(SYS_getppid)),
                .rank = rank.number,
                .forked = forked ? 1U : 0U,
                .started_at = wall_clock(),
                .start_ticks = start_ticks(pid),
                .heap = heap,
                .depth = options.depth,
                .gaps = gaps,
                .quarantine_bytes = options.quarantine_bytes,
                .world_size = rank.world_size,
                .rank_source = rank.source,
                .leaks = options.leaks ? 1U : 0U};
  append_with_texts();
  note_spare_folder();
  if (!is_trace_mapped()) return;
  mapped_record = &process_record();
  leans_on_ancestor = false;
  unmap_inherited_trace();
}

bool restore_process_record() {
  const bool is_lost = recorded != 0 && !is_kept(recorded);
  if (is_lost) append_with_texts();
  note_spare_folder();
  return is_lost;
}

trace::Process& process_record() {
  return is_kept(recorded) ? record_at<trace::Process>(recorded) : unrecorded;
}

Rank recorded_rank() {
  const trace::Process& process = process_record();
  return {process.rank, process.world_size, process.rank_source};
}

void note_gap(trace::Gap gap) {
  if ((gaps.fetch_or(gap) & gap) != 0) return;
  for (trace::Process* copy : {&unrecorded, &process_record()}) std::atomic_ref(copy->gaps).fetch_or(gap);
}

void note_loss(trace::Gap gap) { std::atomic_ref(nearest_mapped_record().gaps).fetch_or(gap); }

void note_child_in_spare_folder() {
  const uint32_t user = this_user();
  for (uint32_t& place : nearest_mapped_record().spare_owners_below) {
    if (uint32_t seen = 0; std::atomic_ref(place).compare_exchange_strong(seen, user) || seen == user) return;
  }
}

}  // namespace whofreed

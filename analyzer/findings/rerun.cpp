#include "analyzer/findings/rerun.h"

#include <fmt/format.h>

#include "analyzer/findings/bug_key.h"
#include "analyzer/prose.h"
#include "common/options.h"

namespace whofreed::report {
namespace {

using Words = std::vector<std::string>;

constexpr uint64_t kGuardAlignment = 16;

// How a launch began.
struct Start {
  const Launch* launch = nullptr;  // null unless `run` or `mpirun` began it
  const Process* first = nullptr;
};

std::string guard_rule(const Finding& finding) {
  if (const Event* alloc = finding.event(trace::Role::Alloc)) {
    const auto& frames = alloc->stack->frames;
    // A frame that was left by a jump is not in the stack that the rule is held against.
    const auto site = std::find_if(std::find(frames.begin(), frames.end(), site_frame(*alloc->stack)),
                                   frames.end(), [](const Frame* frame) { return !frame->tail_call; });
    const std::string_view module = site != frames.end() ? base_name((*site)->module) : "";
    if (!module.empty() && module.find(kListSeparator) == std::string_view::npos)
      return fmt::format("site={}+{:#x}", module, (*site)->offset);
  }
  return fmt::format("size={}", finding.facts.size);
}

// The largest that leaves some of the changed bytes on the protected page.
uint64_t guard_alignment(const Finding& finding) {
  const auto change = finding.change();
  uint64_t alignment = kGuardAlignment;
  if (!finding.is(trace::Kind::Overflow) || !change || change->first < 0) return alignment;
  const auto padded_size = [&] { return (finding.facts.size + alignment - 1) / alignment * alignment; };
  while (alignment > 1 && padded_size() >= finding.facts.changed_to) alignment /= 2;
  return alignment;
}

Words options_without_guards(const Words& options) {
  Words kept;
  for (size_t i = 0; i < options.size(); ++i) {
    const std::string flag = options[i].substr(0, options[i].find('='));
    if (flag != "--guard" && flag != "--guard-align") {
      kept.push_back(options[i]);
    } else if (flag == options[i]) {
      ++i;
    }
  }
  return kept;
}

Rerun rerun_of(const Finding& finding, const Start& start) {
  const Process& process = *finding.process;
  const bool is_job = start.launch != nullptr && start.launch->is_launcher && !start.launch->command.empty();
  Rerun rerun{.guard = guard_rule(finding),
              .folder = start.first->folder,
              .needs_launcher = !is_job && start.first->has_rank()};
  rerun.was_guarded = std::any_of(process.guard_rules.begin(), process.guard_rules.end(),
                                  [&](const auto& rule) { return rule.name == rerun.guard; });
  const auto add = [&](const Words& more) {
    rerun.words.insert(rerun.words.end(), more.begin(), more.end());
  };
  add({std::string(kCommandName), is_job ? "mpirun" : rerun.needs_launcher ? "record" : "run"});
  add(options_without_guards(process.options));
  add({"--guard", rerun.guard});
  if (const uint64_t alignment = guard_alignment(finding); alignment != kGuardAlignment) {
    add({"--guard-align", std::to_string(alignment)});
    rerun.misaligns = true;
  }
  Words command = start.launch != nullptr ? start.launch->command : start.first->command;
  if (is_job) {
    if (command.front() != "mpirun") add({"--launcher", command.front()});
    command.erase(command.begin());
  }
  add({"--"});
  add(command);
  return rerun;
}

}  // namespace

void add_reruns(std::vector<Finding>& bugs, const Trace& trace) {
  std::map<std::string_view, Start> starts;
  for (const Launch& launch : trace.launches) starts[launch.launch].launch = &launch;
  for (const Process& process : trace.processes) {
    if (Start& start = starts[process.launch]; start.first == nullptr) start.first = &process;
  }
  for (Finding& bug : bugs) {
    if (bug.lacks_writer() && bug.is_on_heap()) bug.rerun = rerun_of(bug, starts.at(bug.process->launch));
  }
}

std::string command_line(const Rerun& rerun, std::string_view current_folder) {
  Words words = rerun.words;
  for (std::string& word : words) word = shell_quoted(word);
  const bool stays = rerun.folder.empty() || rerun.folder == current_folder;
  return fmt::format("{}{}", stays ? "" : fmt::format("cd {} && ", shell_quoted(rerun.folder)),
                     fmt::join(words, " "));
}

}  // namespace whofreed::report

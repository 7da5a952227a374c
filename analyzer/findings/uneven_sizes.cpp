#include "analyzer/findings/uneven_sizes.h"

#include <array>
#include <tuple>

#include "analyzer/findings/resolve.h"
#include "analyzer/findings/runtime_habits.h"

namespace whofreed::report {
namespace {

constexpr uint64_t kHuge = trace::LargestRequest::kHuge;
constexpr uint64_t kTinyRatio = 1000;

// The offset comes first, since it settles nearly every comparison. Then the module and the run.
using Instruction = std::tuple<uint64_t, std::string_view, std::string_view>;

struct Asker {
  const Process* process = nullptr;
  Request request;
};
using AskerByRank = std::map<int, Asker>;

std::optional<Instruction> instruction_at(const Process& process, trace::Frame caller) {
  const Module* module = process.module_of(caller);
  if (module == nullptr || !process.has_rank()) return std::nullopt;
  return Instruction(caller.address() - module->bias,
                     module->build_id.empty() ? module->path : module->build_id, process.run);
}

std::map<Instruction, AskerByRank> askers_of_huge_blocks(const Trace& trace) {
  std::map<Instruction, AskerByRank> askers;
  for (const Process& process : trace.processes) {
    for (const auto& [caller, event] : process.huge_requests) {
      if (const auto instruction = instruction_at(process, {caller})) askers.try_emplace(*instruction);
    }
  }
  if (askers.empty()) return askers;
  for (const Process& process : trace.processes) {
    for (const Request& request : process.requests) {
      const auto instruction = instruction_at(process, request.caller);
      const auto found = instruction ? askers.find(*instruction) : askers.end();
      if (found == askers.end()) continue;
      Asker& asker = found->second[process.rank()];
      if (asker.process == nullptr || request.size > asker.request.size) asker = {&process, request};
    }
  }
  return askers;
}

// Huge, middling and tiny, of those that there are; nothing unless the first and the last are there.
std::vector<SizeClass> classify(const AskerByRank& askers, uint64_t largest) {
  std::array<SizeClass, 3> classes;
  for (const auto& [rank, asker] : askers) {
    const uint64_t size = asker.request.size;
    SizeClass& small = classes[size <= largest / kTinyRatio ? 2 : 1];
    SizeClass& chosen = size >= kHuge ? classes[0] : small;
    chosen.ranks.push_back(rank);
    chosen.smallest = std::min(chosen.smallest, size);
    chosen.largest = std::max(chosen.largest, size);
  }
  if (classes[0].ranks.empty() || classes[2].ranks.empty()) return {};
  if (classes[1].ranks.empty()) return {classes[0], classes[2]};
  return {classes.begin(), classes.end()};
}

std::optional<Finding> judge(const AskerByRank& askers, Symbolizer& symbolizer) {
  Asker greediest;
  for (const auto& [rank, asker] : askers) {
    if (asker.request.size > greediest.request.size &&
        asker.process->huge_requests.contains(asker.request.caller.bits))
      greediest = asker;
  }
  if (greediest.process == nullptr) return std::nullopt;
  const auto& [process, request] = greediest;
  Finding finding{
      .facts = {.kind = trace::Kind::UnevenSize, .severity = trace::Severity::Note, .size = request.size},
      .allocator = "heap",
      .process = process,
      .sizes = classify(askers, request.size)};
  if (finding.sizes.empty()) return std::nullopt;
  finding.events = {resolve_event(process->huge_requests.at(request.caller.bits), *process, symbolizer)};
  finding.events.front().role = trace::Role::Alloc;
  finding.count = finding.sizes.front().ranks.size();
  for (const auto& [rank, asker] : askers) finding.processes.insert(asker.process);
  return finding;
}

}  // namespace

std::vector<Finding> find_uneven_sizes(const Trace& trace, Symbolizer& symbolizer) {
  std::vector<Finding> findings;
  for (const auto& [instruction, askers] : askers_of_huge_blocks(trace)) {
    auto finding = judge(askers, symbolizer);
    if (finding && !is_runtime_habit(*finding)) findings.push_back(std::move(*finding));
  }
  return findings;
}

}  // namespace whofreed::report

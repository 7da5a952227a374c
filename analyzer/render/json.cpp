// docs/json.md describes the result.
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "analyzer/findings/explain.h"
#include "analyzer/findings/vocabulary.h"
#include "analyzer/render/formats.h"
#include "analyzer/report.h"
#include "analyzer/trace/endings.h"
#include "analyzer/trace/ownership.h"

namespace whofreed::report {
namespace {

using Json = nlohmann::ordered_json;
using trace::Detail;
using trace::Kind;

constexpr int kSchema = 1;

Json or_null(std::string_view text) { return text.empty() ? Json() : Json(text); }
Json or_null(uint32_t number) { return number == 0 ? Json() : Json(number); }
Json rank_of(const Process& process) { return process.record.rank < 0 ? Json() : Json(process.record.rank); }
std::string hex(uint64_t number) { return fmt::format("{:#x}", number); }

template <typename Items, typename Convert>
Json array_of(const Items& items, Convert convert) {
  Json array = Json::array();
  for (const auto& item : items) array.push_back(convert(item));
  return array;
}

Json stack_json(const Stack& stack) {
  return array_of(stack.frames, [&](const Frame* frame) {
    Json json{{"function", or_null(frame->function)},
              {"file", or_null(frame->file)},
              {"line", frame->line > 0 ? Json(frame->line) : Json()},
              {"module", or_null(frame->module)},
              {"offset", hex(frame->offset)},
              {"inlined", frame->inlined},
              {"tail_call", frame->tail_call},
              {"own", stack.owns(*frame)}};
    if (!frame->source.empty()) json["source"] = frame->source;
    return json;
  });
}

Json event_json(const Event& event, const Process& process) {
  const Thread& thread = event.thread;
  return {{"role", name(event.role)},
          {"function", or_null(event.function)},
          {"pid", thread.pid},
          {"rank", rank_of(process)},
          {"thread",
           {{"id", thread.id},
            {"tid", or_null(thread.tid)},
            {"name", thread.name},
            {"created_by", or_null(thread.creator)},
            {"created_at", stack_json(*thread.created_at)}}},
          {"stack", stack_json(*event.stack)},
          {"truncated", event.stack->truncated}};
}

// The fields that only some findings have.
void add_particulars(const Finding& finding, Json& json) {
  const trace::Finding& facts = finding.facts;
  const auto add_if = [&](bool holds, const char* key, const Json& value) {
    if (holds) json[key] = value;
  };
  add_if(facts.where != trace::Where::None, "where", name(facts.where));
  add_if(facts.detail != Detail::None, "detail", name(facts.detail));
  add_if(facts.moment != trace::Moment::None, "noticed_at", name(facts.moment));
  add_if(facts.block != 0, "block", hex(facts.block));
  add_if(!finding.static_module.empty(), "module", finding.static_module);
  add_if(!finding.static_symbol.empty(), "symbol", finding.static_symbol);
  add_if(facts.detail == Detail::WrongSize || facts.detail == Detail::WrongAlignment, "given", facts.given);
  add_if(facts.detail == Detail::WrongAlignment, "expected", facts.expected);
  add_if(facts.detail == Detail::WrongInstance, "given", hex(facts.given));
  add_if(facts.detail == Detail::WrongInstance, "expected", hex(facts.expected));
  add_if(finding.is_failed_call(), "call_state", name(facts.call_state));
  if (finding.lead) {
    const Handoff& latest = finding.lead->latest;
    json["before_crash"] = {{"place", finding.lead->place},
                            {"address", hex(latest.address)},
                            {"owner", latest.owner},
                            {"freer", latest.freer}};
  }
  add_if(facts.changed_to > facts.changed_from, "changed", {facts.changed_from, facts.changed_to});
  add_if(finding.is(Kind::Crash), "signal", facts.signal);
  add_if(finding.is(Kind::CrossThreadFree), "standing",
         pick(finding.standing, {"tied", "unusual", "steady"}));
  add_if(finding.is(Kind::CrossThreadFree), "owner_frees", finding.owner_frees);
}

Json finding_json(const Finding& finding) {
  const trace::Finding& facts = finding.facts;
  std::set<int> ranks;
  std::set<uint32_t> pids;
  for (const Process* process : finding.processes) {
    if (process->record.rank >= 0) ranks.insert(process->record.rank);
    pids.insert(process->pid);
  }
  const bool faulted = facts.detail == Detail::FaultAddress || facts.detail == Detail::StackOverflow;
  const bool has_block = facts.block != 0 || finding.event(trace::Role::Alloc) != nullptr;
  Json json{{"kind", trace::name(facts.kind)},
            {"severity", name(facts.severity)},
            {"count", finding.count},
            {"ranks", ranks},
            {"pids", pids},
            {"allocator", finding.allocator},
            {"address", facts.address != 0 || faulted ? Json(hex(facts.address)) : Json()},
            {"size", has_block ? Json(facts.size) : Json()}};
  add_particulars(finding, json);
  json["summary"] = summary_of(finding);
  json["usual_cause"] = usual_cause(finding);
  json["related"] = finding.related;
  json["events"] =
      array_of(finding.events, [&](const Event& event) { return event_json(event, *finding.process); });
  return json;
}

Json with_ownership(Json json, const Ownership& ownership) {
  json.update(Json{{"allocations", ownership.allocations},
                   {"allocated_bytes", ownership.allocated_bytes},
                   {"frees", ownership.frees},
                   {"live_bytes", ownership.live_bytes},
                   {"freed_by_others", ownership.freed_by_others}});
  return json;
}

Json process_json(const Process& process) {
  Json json = with_ownership({{"pid", process.pid},
                              {"parent_pid", process.record.parent_pid},
                              {"rank", rank_of(process)},
                              {"run", process.run},
                              {"host", process.host},
                              {"command", process.command},
                              {"end", describe(process.ending)},
                              {"heap", pick(process.record.heap, {"mimalloc", "system", "foreign"})},
                              {"checked", process.record.checked != 0},
                              {"lower_bounds", has_lower_bound_counters(process)},
                              {"lost_records", process.header.lost_records}},
                             ownership_of(process));
  json["threads"] = array_of(ownership_by_thread(process), [](const ThreadOwnership& row) {
    return with_ownership(
        {{"id", row.thread.id}, {"tid", or_null(row.thread.tid)}, {"name", thread_name(row.thread)}},
        row.ownership);
  });
  return json;
}

Json function_json(const FunctionUse& function) {
  return {{"function", function.name},
          {"role", name(function.role)},
          {"state", pick(function.state, {"unmatched", "hooked", "refused", "annotated"})},
          {"module", or_null(function.module)},
          {"symbol", or_null(function.symbol)},
          {"calls", function.calls},
          {"reason", or_null(function.reason)},
          {"inlined_into", function.inlined_into},
          {"near_names", function.near_names}};
}

Json pool_json(const PoolUse& pool) {
  return {{"name", pool.name},
          {"origin", or_null(pool.origin)},
          {"calls", pool.calls()},
          {"unknown_frees", pool.unknown_frees},
          {"functions", array_of(pool.functions, function_json)}};
}

}  // namespace

std::string render_json(const Report& report, const Display& /*display*/) {
  const Json json{{"schema", kSchema},
                  {"verdict", pick(report.verdict(), {"clean", "errors", "not-watched"})},
                  {"complete", report.trace().file_problems.empty()},
                  {"notices", report.notices()},
                  {"unwatched_programs", report.coverage().unwatched_programs},
                  {"watched", report.coverage().watched},
                  {"not_watched", report.coverage().not_watched},
                  {"processes", array_of(report.trace().processes, process_json)},
                  {"pools", array_of(report.pools(), pool_json)},
                  {"findings", array_of(report.findings(), finding_json)}};
  // All ASCII, so that it is harmless on a terminal too.
  return json.dump(2, ' ', true, Json::error_handler_t::replace) + '\n';
}

}  // namespace whofreed::report

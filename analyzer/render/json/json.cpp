// docs/json.md describes the result.
#include "analyzer/findings/vocabulary.h"
#include "analyzer/jobs/explain.h"
#include "analyzer/render/formats.h"
#include "analyzer/render/json/parts.h"
#include "analyzer/trace/endings.h"
#include "analyzer/trace/ownership.h"

namespace whofreed::report {
namespace {

constexpr int kSchema = 1;

Json with_ownership(Json json, const Ownership& ownership) {
  json.update(Json{{"allocations", ownership.allocations},
                   {"allocated_bytes", ownership.allocated_bytes},
                   {"frees", ownership.frees},
                   {"live_bytes", ownership.live_bytes},
                   {"freed_by_others", ownership.freed_by_others}});
  return json;
}

Json process_json(const Process& process, const GpuUse& gpu, JsonStacks& stacks) {
  Json json = with_ownership({{"pid", process.pid},
                              {"parent_pid", process.record.parent_pid},
                              {"rank", rank_of(process)},
                              {"run", process.run},
                              {"host", process.host},
                              {"command", process.command},
                              {"end", describe(process.ending)},
                              {"heap", pick(process.record.heap, {"mimalloc", "system", "foreign"})},
                              {"checked", process.record.checked != 0},
                              {"leak_scans", process.record.leak_scans},
                              {"snapshots", snapshots_json(process.snapshots)},
                              {"lower_bounds", has_lower_bound_counters(process)},
                              {"lost_records", process.header.lost_records}},
                             ownership_of(process));
  json["threads"] = array_of(ownership_by_thread(process), [](const ThreadOwnership& row) {
    return with_ownership(
        {{"id", row.thread.id}, {"tid", or_null(row.thread.tid)}, {"name", thread_name(row.thread)}},
        row.ownership);
  });
  json["gpu"] = gpu_json(gpu, process, stacks);
  return json;
}

Json end_json(const RankEnd& end, JsonStacks& stacks) {
  return {{"ranks", end.ranks},
          {"standing", name(end.blame)},
          {"end", describe(end.process->ending)},
          {"finalized", end.process->record.mpi == trace::MpiState::Finalized},
          {"summary", summary_of(end)},
          {"call", end.call ? event_json(*end.call, *end.process, stacks) : Json()}};
}

Json job_json(const Job& job, JsonStacks& stacks) {
  return {{"run", job.run},
          {"size", job.size},
          {"inner", job.inner},
          {"missing", job.missing},
          {"not_chosen", job.not_chosen},
          {"ends", array_of(job.ends, end_json, stacks)}};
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

Json suppression_json(const SuppressionUse& use) {
  return {{"name", use.entry.name},   {"file", use.entry.file}, {"line", use.entry.line},
          {"findings", use.findings}, {"count", use.count},     {"leaked_bytes", use.leaked_bytes}};
}

Json guard_json(const GuardUse& use) {
  return {{"rule", use.rule}, {"guarded", use.guarded}, {"passed_over", use.passed_over}};
}

}  // namespace

void render_json(const Report& report, const Display& /*display*/, Output& out) {
  JsonStacks stacks;
  JsonWriter json(out);
  json.begin_object();
  json.put_fields({{"schema", kSchema},
                   {"verdict", pick(report.verdict(), {"clean", "errors", "not-watched"})},
                   {"failures", report.failures()},
                   {"complete", report.trace().file_problems.empty()},
                   {"notices", report.notices()},
                   {"unwatched_programs", report.coverage().unwatched_programs},
                   {"watched", report.coverage().watched},
                   {"not_watched", report.coverage().not_watched}});
  json.put_array("processes", report.trace().processes, process_json, report.gpu(), stacks);
  json.put_array("jobs", report.jobs(), job_json, stacks);
  json.put("gpu", gpu_json(report.gpu(), stacks));
  json.put_array("pools", report.pools(), pool_json);
  json.put_array("guards", report.guards(), guard_json);
  put_live_memory(json, report.live_memory(), stacks);
  json.put_fields({{"history", history_json(report.history())},
                   {"suppressed", report.hidden().suppressed},
                   {"filtered", report.hidden().filtered}});
  json.put_array("suppressions", report.hidden().suppressions, suppression_json);
  json.put_array("findings", report.findings(), finding_json, stacks);
  json.end();
}

}  // namespace whofreed::report

#include "analyzer/findings/explain.h"
#include "analyzer/findings/rerun.h"
#include "analyzer/findings/vocabulary.h"
#include "analyzer/prose.h"
#include "analyzer/render/json/parts.h"

namespace whofreed::report {
namespace {

using trace::Detail;
using trace::Kind;

// The fields that only some findings have.
void add_particulars(const Finding& finding, Json& json, JsonStacks& stacks) {
  const trace::Finding& facts = finding.facts;
  const auto add_if = [&](bool holds, const char* key, const auto& value) {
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
  add_if(finding.is(Kind::Crash), "signal", facts.signal);
  add_if(finding.is(Kind::CrossThreadFree), "standing",
         pick(finding.standing, {"tied", "unusual", "steady"}));
  add_if(finding.is(Kind::CrossThreadFree), "owner_frees", finding.owner_frees);
  add_if(finding.has_buffer() || facts.detail == Detail::OutOfMemory, "given", facts.given);
  add_if(finding.has_buffer() || finding.is_access() || finding.is_fault_near_block(), "offset",
         finding.offset());
  add_if(finding.is_fault_near_block(), "block_state",
         finding.event(trace::Role::Free) != nullptr ? "freed" : "live");
  add_if(!finding.owner_ranks.empty(), "owner_ranks", finding.owner_ranks);
  add_if(!right_release(finding).empty(), "release_with", right_release(finding));
  add_if(finding.is(Kind::UnevenSize), "sizes", array_of(finding.sizes, [](const SizeClass& sizes) {
           return Json{{"ranks", sizes.ranks}, {"smallest", sizes.smallest}, {"largest", sizes.largest}};
         }));
  add_if(facts.device != 0, "device", facts.device - 1);
  add_if(!finding.devices.empty(), "devices", finding.devices);
  add_if(finding.is(Kind::Leak), "leaked_bytes", finding.leaked_bytes);
  add_if(finding.is(Kind::Leak), "reclaimed_blocks", finding.reclaimed);
  add_if(finding.is(Kind::GpuError), "status", facts.status);
  if (finding.gpu) add_gpu_fields(*finding.gpu, json, stacks);
}

void add_damage(const Finding& finding, Json& json) {
  if (const auto change = finding.change()) json["changed"] = *change;
  if (finding.raw != nullptr && !finding.raw->bytes_now.empty())
    json["bytes_now"] = hex_bytes(finding.raw->bytes_now, "");
  if (finding.raw != nullptr && !finding.raw->bytes_before.empty())
    json["bytes_before"] = hex_bytes(finding.raw->bytes_before, "");
  if (!finding.rerun) return;
  json["guard"] = finding.rerun->guard;
  json["rerun"] = command_line(*finding.rerun, "");
}

Json frame_json(const Frame& frame, bool is_own) {
  Json json{{"function", or_null(frame.function)},
            {"file", or_null(frame.file)},
            {"line", frame.line > 0 ? Json(frame.line) : Json()},
            {"module", or_null(frame.module)},
            {"offset", hex(frame.offset)},
            {"inlined", frame.inlined},
            {"tail_call", frame.tail_call},
            {"own", is_own}};
  if (!frame.source.empty()) json["source"] = frame.source;
  return json;
}

}  // namespace

Json JsonStacks::of(const Stack& stack) {
  return array_of(stack.frames, [&](const Frame* frame) {
    const bool is_own = stack.owns(*frame);
    return frames_.at({frame, is_own}, [&] { return frame_json(*frame, is_own); });
  });
}

Json event_json(const Event& event, const Process& process, JsonStacks& stacks) {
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
            {"created_at", stacks.of(*thread.created_at)}}},
          {"stack", stacks.of(*event.stack)},
          {"truncated", event.stack->truncated}};
}

Json finding_json(const Finding& finding, JsonStacks& stacks) {
  const trace::Finding& facts = finding.facts;
  std::set<uint32_t> pids;
  for (const Process* process : finding.processes) pids.insert(process->pid);
  const bool faulted = facts.detail == Detail::FaultAddress || facts.detail == Detail::StackOverflow;
  const bool has_block = facts.block != 0 || finding.event(trace::Role::Alloc) != nullptr;
  Json json{{"kind", trace::name(facts.kind)},
            {"severity", name(facts.severity)},
            {"fingerprint", finding.fingerprint},
            {"count", finding.count},
            {"ranks", ranks_of(finding.processes)},
            {"pids", pids},
            {"allocator", finding.allocator},
            {"address", facts.address != 0 || faulted ? Json(hex(facts.address)) : Json()},
            {"size", has_block ? Json(facts.size) : Json()}};
  add_particulars(finding, json, stacks);
  add_damage(finding, json);
  json["summary"] = summary_of(finding);
  json["usual_cause"] = usual_cause(finding);
  json["related"] = finding.related;
  json["events"] = array_of(finding.events, [&](const Event& event) {
    return event_json(event, finding.process_of(event), stacks);
  });
  if (finding.story) json["story"] = story_json(*finding.story, stacks);
  return json;
}

}  // namespace whofreed::report

#include "shim/ranks/heap_summary.h"

#include <algorithm>

#include "shim/base/word_map.h"
#include "shim/heap/heap.h"
#include "shim/record/catalog.h"
#include "shim/record/evidence.h"
#include "shim/record/trace_file.h"
#include "shim/tracking/runtime_call.h"

namespace whofreed {

constinit bool summarises_heap;

namespace {

using Range = trace::HeapRanges::Range;
using trace::LargestRequest;

constexpr size_t kMostCallers = 1024;  // huge requests are recorded beyond this
constexpr uintptr_t kGranule = uintptr_t{1} << 20;
constexpr uintptr_t kWidestGap = 16 * kGranule;

constinit WordMap request_by_caller;
constinit trace::HeapRanges* heap_ranges;
constinit LargestRequest unrecorded;

void write_request(const Call& call, size_t size, Actor actor) {
  const uintptr_t pc = call.caller().pc();
  auto* request = pointer_to<LargestRequest>(request_by_caller.find(pc));
  if (request == nullptr) {
    const Module* module = module_at(pc - 1);
    if (module != nullptr) cite_module(module->id);
    const trace::Ref ref =
        module != nullptr ? append(LargestRequest{.caller = trace::Frame::of(module->id, pc - 1)}) : 0;
    request = ref != 0 ? &record_at<LargestRequest>(ref) : &unrecorded;
    request_by_caller.store(pc, address_of(request));
  }
  raise_to(request->size, size);
  if (size < LargestRequest::kHuge || request->event != 0) return;
  request->event = write_event(trace::Role::Alloc, &call.function(), actor);
  flush_trace(Flush::NewRecords);
}

uintptr_t distance(const Range& range, const Range& other) {
  return std::max(range.start, other.start) -
         std::min({range.end, other.end, std::max(range.start, other.start)});
}

void add_range(Range wanted) {
  auto& ranges = heap_ranges->ranges;
  auto* const unused =
      std::find_if(ranges.begin(), ranges.end(), [](const Range& range) { return range.end == 0; });
  auto* const nearest = std::min_element(ranges.begin(), unused, [&](const Range& a, const Range& b) {
    return distance(a, wanted) < distance(b, wanted);
  });
  if (unused != ranges.end() && (nearest == unused || distance(*nearest, wanted) > kWidestGap)) {
    *unused = wanted;
  } else {
    *nearest = {std::min(nearest->start, wanted.start), std::max(nearest->end, wanted.end)};
  }
}

}  // namespace

void start_heap_summary() {
  const trace::Ref ref = summarises_heap ? 0 : append(trace::HeapRanges{});
  if (ref == 0) return;
  heap_ranges = &record_at<trace::HeapRanges>(ref);
  summarises_heap = true;
  heap.ledger.for_each_live([](const Block& block) { summarise_block(block.address, block.size); });
}

void stop_heap_summary() {
  summarises_heap = false;
  request_by_caller.clear();
}

void summarise_request(const Call& call, size_t size) {
  auto* request = pointer_to<LargestRequest>(request_by_caller.find(call.caller().pc()));
  const bool is_huge = size >= LargestRequest::kHuge;
  if (request != nullptr && (!is_huge || request->event != 0)) {
    return raise_to(request->size, size);
  }
  if (call.is_nested() || mpi_call.function() != nullptr ||
      (!is_huge && request_by_caller.size() >= kMostCallers))
    return;
  const Actor actor = is_huge ? call.actor() : Actor{};
  aside([&] { write_request(call, size, actor); });
}

void summarise_block(uintptr_t address, size_t size) {
  for (const Range& range : heap_ranges->ranges) {
    if (address >= range.start && address + size < range.end) return;
  }
  const Lock lock;
  add_range({round_down(address, kGranule), round_up(address + size + 1, kGranule)});
}

}  // namespace whofreed

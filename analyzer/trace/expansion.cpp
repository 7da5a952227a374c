#include "analyzer/trace/expansion.h"

#include <fmt/core.h>

#include <stdexcept>

#include "analyzer/prose.h"

namespace whofreed::report {
namespace {

// Costs are in frames. At the greatest --depth, findings that share all their stacks have 1.5 for each byte.
constexpr uint64_t kFreeFrames = uint64_t{1} << 18;
constexpr uint64_t kFramesPerByte = 2;
constexpr uint64_t kRecordCost = 64;
// Each frame repeats its module's path.
constexpr size_t kPathBytesPerFrame = 256;
// A process ends with its first, and the report compares each with all else.
constexpr size_t kMaxCrashes = 16;

class Expansion {
 public:
  explicit Expansion(const Records& records)
      : records_(records), limit_(kFreeFrames + kFramesPerByte * records.end()) {}

  void add_all() {
    add_each<trace::Module>([&](const trace::Module& module) {
      frame_cost_ = std::max(frame_cost_, 1 + records_.text(module.path, 4096).size() / kPathBytesPerFrame);
    });
    add_each<trace::Finding>([&](const trace::Finding& finding) {
      if (finding.kind == trace::Kind::Crash && ++crashes_ > kMaxCrashes)
        throw std::runtime_error(fmt::format("tells of more than {} crashes of one process", kMaxCrashes));
      for (const trace::Ref event : finding.events) add_event(event);
      if (const auto holders = records_.get<trace::Holders>(finding.holders)) {
        for (const trace::Holders::Holder& holder : holders->largest) add_event(holder.event);
      }
    });
    add_each<trace::LargestRequest>([&](const trace::LargestRequest& request) { add_event(request.event); });
    add_each<trace::SiteUse>([&](const trace::SiteUse& use) { add_event(use.event); });
    add_each<trace::Thread>([&](const trace::Thread& thread) { add_stack(thread.identity.created_at); });
    add_each<trace::Hook>([](const trace::Hook&) {});
    add_each<trace::GpuThread>([](const trace::GpuThread&) {});
    add_each<trace::GpuActivity>([](const trace::GpuActivity&) {});
  }

 private:
  template <typename T, typename AddParts>
  void add_each(AddParts add_parts) {
    records_.for_each<T>([&](const T& record, trace::Ref) {
      add(kRecordCost);
      add_parts(record);
    });
  }

  void add_event(trace::Ref ref) {
    if (const auto event = records_.get<trace::Event>(ref)) {
      add_stack(event->stack);
      add_stack(event->thread.created_at);
    }
  }

  void add_stack(trace::Ref ref) { add(records_.frames(ref).size() / sizeof(trace::Frame) * frame_cost_); }

  void add(uint64_t cost) {
    if ((total_ += cost) <= limit_) return;
    throw std::runtime_error(fmt::format("refers to more than {} frames, too many for a file of {}",
                                         with_commas(limit_), byte_size(records_.end())));
  }

  const Records& records_;
  uint64_t limit_;
  uint64_t total_ = 0;
  size_t crashes_ = 0;
  size_t frame_cost_ = 1;
};

}  // namespace

void check_expansion(const Records& records) { Expansion(records).add_all(); }

}  // namespace whofreed::report

#include "shim/leaks/tally.h"

#include "shim/heap/heap.h"
#include "shim/leaks/runtime_blocks.h"
#include "shim/record/evidence.h"
#include "shim/record/process_record.h"
#include "shim/record/trace_file.h"

namespace whofreed::leaks {
namespace {

// Programs leave a datatype or a communicator to MPI_Finalize. Only a line that loses more of them leaks.
constexpr uint64_t kFewestLostHandles = 2;

struct SiteLeak {
  const AllocatorKind* allocator;
  Block first;
  bool is_indirect;
  trace::Usage lost;
};

constinit WordMap finding_by_leak;

uint64_t key_of(const Block& block, bool is_indirect) {
  return uint64_t{block.allocated.site} << 2 | (is_indirect ? 3 : 1);
}

class Tally {
 public:
  Tally() = default;
  Tally(const Tally&) = delete;
  Tally& operator=(const Tally&) = delete;
  ~Tally() { number_by_key_.clear(); }

  void add(const AllocatorKind& allocator, const Block& block, bool is_indirect) {
    // What a forked child has inherited is its parent's to report.
    if (is_inherited(block)) return;
    const uint64_t key = key_of(block, is_indirect);
    uint64_t number = number_by_key_.find(key);
    if (number == 0) {
      leaks_.push_back({&allocator, block, is_indirect, {}});
      if (leaks_.has_dropped() || !number_by_key_.store(key, number = leaks_.size())) return;
    }
    ++leaks_[number - 1].lost.blocks;
    leaks_[number - 1].lost.bytes += block.size;
  }

  [[nodiscard]] bool has(uint64_t key) const { return number_by_key_.find(key) != 0; }
  [[nodiscard]] const PageVector<SiteLeak>& leaks() const { return leaks_; }

 private:
  PageVector<SiteLeak> leaks_;
  WordMap number_by_key_;
};

void set_counts(uint64_t ref, trace::Usage lost) {
  auto& finding = record_at<trace::Finding>(static_cast<trace::Ref>(ref));
  finding.count = lost.blocks;
  finding.leaked_bytes = lost.bytes;
}

void record_leak(const SiteLeak& leak, trace::Moment moment) {
  const bool is_shown = leak.allocator == &heap ? !is_runtimes_block(leak.first.allocated)
                                                : leak.lost.blocks >= kFewestLostHandles;
  const uint64_t key = key_of(leak.first, leak.is_indirect);
  if (const uint64_t known = finding_by_leak.find(key); is_kept(known))
    return set_counts(known, is_shown ? leak.lost : trace::Usage{});
  if (!is_shown) return;
  Evidence evidence(trace::Kind::Leak, *leak.allocator, leak.first.address);
  evidence.finding.severity = trace::Severity::Warning;
  evidence.finding.detail = leak.is_indirect ? trace::Detail::Indirect : trace::Detail::None;
  evidence.finding.moment = moment;
  evidence.finding.count = leak.lost.blocks;
  evidence.finding.leaked_bytes = leak.lost.bytes;
  evidence.add_block(leak.first);
  finding_by_leak.store(key, evidence.write());
}

}  // namespace

void record_leaks(const BlockIndex& blocks, const UnfreedHandles& handles, trace::Moment moment) {
  Tally tally;
  blocks.for_each([&](const IndexedBlock& indexed) {
    if (indexed.mark != Mark::Lost && indexed.mark != Mark::LostByOther) return;
    // The threads are running again, and one may have had a pointer in disguise.
    const Block block = heap.ledger.find(indexed.address);
    if (block.is_live() && !is_mpis_block(block.allocated))
      tally.add(heap, block, indexed.mark == Mark::LostByOther);
  });
  handles.for_each_lost([&](const UnfreedHandles::Handle& handle) {
    tally.add(kMpiHandles, {.address = handle.value, .state = Block::State::Live, .allocated = handle.made},
              false);
  });
  // A forked child has a trace of its own.
  if (process_record().leak_scans == 0) finding_by_leak.clear();
  finding_by_leak.update_each([&](uint64_t key, uint64_t ref) {
    if (!tally.has(key)) set_counts(ref, {});
    return ref;
  });
  for (const SiteLeak& leak : tally.leaks()) record_leak(leak, moment);
}

}  // namespace whofreed::leaks

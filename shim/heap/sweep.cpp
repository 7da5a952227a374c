#include "shim/heap/sweep.h"

#include <array>
#include <span>
#include <utility>

#include "shim/checker/checker.h"
#include "shim/heap/damage.h"
#include "shim/heap/heap.h"

namespace whofreed {
namespace {

void check_quarantine(const Quarantine& quarantine, ReadablePages& readable, trace::Moment moment) {
  quarantine.for_each([&](const Quarantine::Entry& entry) {
    if (readable.contains(entry.address(), entry.checked_length()) && !entry.is_unchanged())
      report_write_after_free(entry, moment);
  });
}

void nap(long nanoseconds) {
  const timespec time{0, nanoseconds};
  kernel(SYS_nanosleep, &time, nullptr);
}

template <typename Look>
void look_while_frees_wait(Look look) {
  {
    const ScanPause pause;
    nap(20'000);  // a thread that is alone frees with a plain store, which takes a moment to show
    look();
  }
  nap(500'000);  // so that one pause does not run into the next
}

// Blocks whose guard bytes looked wrong, perhaps because they were being freed or reused.
class Suspects {
 public:
  void add(uintptr_t address) {
    addresses_[count_++] = address;
    if (count_ == addresses_.size()) check();
  }

  void check() {
    if (count_ == 0) return;
    look_while_frees_wait([&] {
      for (const uintptr_t address : std::span(addresses_).first(std::exchange(count_, 0)))
        check_live_block(address, trace::Moment::Snapshot);
    });
  }

 private:
  std::array<uintptr_t, 256> addresses_;
  size_t count_ = 0;
};

void check_guards_of_running_program() {
  Suspects suspects;
  heap.ledger.for_each_live([&](const Block& block) {
    bool is_intact = true;
    if ((block.flags & kDamageReported) == 0) try_reading([&] { is_intact = has_intact_guard(block); });
    if (!is_intact && heap.ledger.find(block.address) == block) suspects.add(block.address);
  });
  suspects.check();
}

bool has_unreported_change(const Quarantine::Entry& entry) {
  bool is_unchanged = true;
  try_reading([&] { is_unchanged = entry.is_unchanged(); });
  return !is_unchanged && (heap.ledger.find(entry.address()).flags & kDamageReported) == 0;
}

}  // namespace

void check_all_blocks(trace::Moment moment) {
  const ScanPause pause;
  // The program may have protected pages, or kept them from a forked child.
  ReadablePages readable;
  if (backend.pads()) {
    heap.ledger.for_each_live([&](const Block& block) {
      if (readable.contains(block.end(), end_of_guard(block) - block.end()) && !has_intact_guard(block))
        check_live_block(block.address, moment);
    });
  }
  for (const Workspace* workspace = first_workspace(); workspace != nullptr; workspace = workspace->next) {
    // A signal may have stopped this thread halfway through a change to its quarantine.
    if (workspace == this_thread.workspace ? workspace->call == nullptr || moment != trace::Moment::Signal
                                           : ScanPause::is_still(*workspace))
      check_quarantine(workspace->quarantine, readable, moment);
  }
}

void check_blocks_of_running_program() {
  if (backend.pads()) check_guards_of_running_program();
  for (const Workspace* workspace = first_workspace(); workspace != nullptr; workspace = workspace->next) {
    if (!workspace->quarantine.any_of_unsteadily(has_unreported_change)) continue;
    look_while_frees_wait([&] {
      ReadablePages readable;
      if (ScanPause::is_still(*workspace))
        check_quarantine(workspace->quarantine, readable, trace::Moment::Snapshot);
    });
  }
}

}  // namespace whofreed

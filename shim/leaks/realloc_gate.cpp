#include "shim/leaks/realloc_gate.h"

#include "shim/base/fork_page.h"
#include "shim/checker/checker.h"
#include "shim/leaks/patience.h"

namespace whofreed::leaks {
namespace {

bool try_to_pass() {
  for (uint64_t seen = fork_page.realloc_gate; seen < ForkPage::kOneSearch;) {
    if (fork_page.realloc_gate.compare_exchange_weak(seen, seen + 1)) return true;
  }
  clear_up_after_checker();
  return false;
}

}  // namespace

void ReallocPass::enter() {
  if (!Patience().wait_until(try_to_pass)) ++fork_page.realloc_gate;
}

void ReallocPass::leave() { --fork_page.realloc_gate; }

ClosedReallocGate::ClosedReallocGate() {
  fork_page.realloc_gate += ForkPage::kOneSearch;
  Patience().wait_until([] { return !has_thread_inside(); });
}

ClosedReallocGate::~ClosedReallocGate() { fork_page.realloc_gate -= ForkPage::kOneSearch; }

bool ClosedReallocGate::has_thread_inside() { return fork_page.realloc_gate % ForkPage::kOneSearch != 0; }

}  // namespace whofreed::leaks

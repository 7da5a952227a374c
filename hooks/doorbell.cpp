#include "common/doorbell.h"

#include <array>
#include <atomic>

#include "shim/base/fork_page.h"
#include "shim/process/settings.h"
#include "shim/record/trace_file.h"
#include "shim/snapshots/snapshot.h"

namespace whofreed {
namespace {

alignas(16) constinit std::array<char, 8192> ringing_stack{};

[[noreturn]] void ring();

}  // namespace

extern "C" {
[[gnu::visibility("default")]] constinit Doorbell whofreed_doorbell{ring, ringing_stack.end()};
}

namespace {

Doorbell::Answer answer_the_door() {
  if (is_idle) return Doorbell::Answer::Idle;
  if (!fork_page.started) return Doorbell::Answer::NoTraceOfItsOwn;
  whofreed_doorbell.trace_path = trace_path().data();
  whofreed_doorbell.request = request_snapshot();
  return Doorbell::Answer::Requested;
}

void ring() {
  std::atomic_ref(whofreed_doorbell.answer).store(answer_the_door());
  for (;;) spin_pause();
}

}  // namespace
}  // namespace whofreed

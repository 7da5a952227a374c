// Stands between the hooks and StackWalker::capture, and compares each site with what Boost.Stacktrace finds.
// That uses libgcc's unwinder, which shares nothing with libunwind or the shim.
#include <sys/mman.h>

#include <algorithm>
#include <boost/stacktrace/safe_dump_to.hpp>
#include <cstdio>
#include <cstdlib>
#include <utility>

#include "shim/base/kernel.h"
#include "shim/process/settings.h"
#include "shim/stacks/walker.h"

namespace whofreed {

SiteId real_capture(StackWalker* walker, const Function& function,
                    Caller caller) asm("__real__ZN8whofreed11StackWalker7captureERKNS_8FunctionENS_6CallerE");
SiteId checked_capture(StackWalker* walker, const Function& function, Caller caller) asm(
    "__wrap__ZN8whofreed11StackWalker7captureERKNS_8FunctionENS_6CallerE");

namespace {

constexpr size_t kOwnFrames = 8;

// Shared by all processes of the test.
struct Counts {
  std::atomic<uint64_t> same;
  std::atomic<uint64_t> different;
};

Counts& counts() {
  static constinit Counts* mapped = nullptr;
  if (mapped == nullptr) {
    const File file(getenv("ORACLE_COUNTS"), O_RDWR);
    mapped = static_cast<Counts*>(
        map_memory(sizeof(Counts), PROT_READ | PROT_WRITE, MAP_SHARED, file.descriptor()));
  }
  return *mapped;
}

// A site has each call's last byte, but the very address for a signal's return and for what it interrupted.
bool agree(std::span<const trace::Frame> ours, std::span<const uintptr_t> theirs) {
  bool interrupted = false;
  return std::equal(ours.begin(), ours.end(), theirs.begin(), theirs.end(),
                    [&](trace::Frame frame, uintptr_t pc) {
                      if (frame.address() == pc - 1) return !std::exchange(interrupted, false);
                      return frame.address() == pc &&
                             (std::exchange(interrupted, false) || (interrupted = is_signal_return(pc)));
                    });
}

}  // namespace

SiteId checked_capture(StackWalker* walker, const Function& function, Caller caller) {
  const size_t depth = options.depth;
  const SiteId site = real_capture(walker, function, caller);
  std::array<trace::Frame, kMaxDepth> our_buffer;
  const std::span ours = sites.frames(site, our_buffer);

  std::array<uintptr_t, kMaxDepth + kOwnFrames> their_buffer{};
  boost::stacktrace::safe_dump_to(their_buffer.data(), (depth + kOwnFrames) * sizeof(uintptr_t));
  auto* const end = std::find(their_buffer.begin(), their_buffer.end(), 0);
  auto* const start = std::find(their_buffer.begin(), end, caller.pc());
  const std::span theirs(start, std::min(end, start + depth));

  if (!ours.empty() && sites.function(site) == &function && agree(ours, theirs)) {
    ++counts().same;
  } else if (++counts().different <= 3) {
    for (const trace::Frame frame : ours) dprintf(STDERR_FILENO, "ours   %#lx\n", frame.address());
    for (const uintptr_t pc : theirs) dprintf(STDERR_FILENO, "theirs %#lx\n", pc);
  }
  return site;
}

}  // namespace whofreed

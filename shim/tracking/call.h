#pragma once

#include "shim/base/fork_page.h"
#include "shim/base/lock.h"
#include "shim/base/usually.h"
#include "shim/process/settings.h"
#include "shim/threads/this_thread.h"

namespace whofreed {

// One call from the program into a watched function. It starts the shim, and the thread, if they need that.
//
// A call that comes while the same thread is in another, from a signal handler or from an allocator
// underneath, is nested: it has no workspace, so its stack is slow to get, and it is not counted or
// quarantined.
class Call {
 public:
  [[gnu::always_inline]] Call(const Function& function, Caller caller)
      : function_(function), caller_(caller), workspace_(this_thread.workspace) {
    if (workspace_ == nullptr || workspace_->call.load(std::memory_order_relaxed) != nullptr ||
        !fork_page.started.load(std::memory_order_relaxed)) [[unlikely]] {
      workspace_ = enter_slow(caller);
      if (workspace_ == nullptr) return;
    }
    workspace_->caller_sp = caller.sp;
    std::atomic_signal_fence(std::memory_order_seq_cst);
    workspace_->call.store(&function, std::memory_order_relaxed);
    std::atomic_signal_fence(std::memory_order_seq_cst);
  }

  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;

  [[gnu::always_inline]] ~Call() {
    if (is_nested()) [[unlikely]] {
      return;
    }
    workspace_->call.store(nullptr, std::memory_order_release);
    if (this_thread.has_ended) [[unlikely]] {
      leave_slow();
    }
  }

  [[nodiscard]] bool is_nested() const { return workspace_ == nullptr; }
  // False for a nested call that has interrupted the shim's shared work.
  [[nodiscard]] bool can_report() const {
    return !is_nested() || (!is_idle && !this_thread.is_entering && !holds_lock());
  }
  [[nodiscard]] const Function& function() const { return function_; }
  [[nodiscard]] Caller caller() const { return caller_; }
  // The first use walks the stack, so start fetching memory before it.
  [[nodiscard, gnu::always_inline]] Actor actor() const {
    if (site_ == kUnwalked) [[likely]] {
      site_ = usually(!is_nested()) ? workspace_->walker.capture(function_, caller_) : capture_nested();
    }
    return {site_, this_thread.id};
  }
  // For the second half of a call whose first has walked the stack.
  void assume_site(SiteId site) { site_ = site; }

  // Not for a nested call.
  [[nodiscard]] Workspace& workspace() const { return *workspace_; }

 private:
  static constexpr SiteId kUnwalked = ~SiteId{0};

  static Workspace* enter_slow(Caller caller);
  [[nodiscard]] SiteId capture_nested() const;
  static void leave_slow();

  const Function& function_;
  Caller caller_;
  Workspace* workspace_;
  mutable SiteId site_ = kUnwalked;
};

}  // namespace whofreed

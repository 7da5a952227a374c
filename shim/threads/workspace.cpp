#include "shim/threads/workspace.h"

#include "shim/base/fork_page.h"
#include "shim/base/kernel.h"
#include "shim/base/lock.h"
#include "shim/base/patience.h"
#include "shim/checker/checker.h"

namespace whofreed {
namespace {

constexpr unsigned kNaps = 500;

constinit std::atomic<Workspace*> all;
constinit Workspace* idle;

Workspace* make_workspace() {
  auto* workspace = static_cast<Workspace*>(map_pages(sizeof(Workspace)));
  if (workspace == nullptr) return nullptr;
  workspace->quarantine.prepare();
  workspace->signal_stack = map_stack(Workspace::kSignalStackSize);
  workspace->next = all.load();
  while (!all.compare_exchange_weak(workspace->next, workspace)) {
  }
  return workspace;
}

template <typename Wanted>
Workspace* take_idle(Wanted wanted) {
  const Lock lock;
  Workspace** link = &idle;
  while (*link != nullptr && !wanted(**link)) link = &(*link)->next_idle;
  Workspace* found = *link;
  if (found != nullptr) *link = found->next_idle;
  return found;
}

}  // namespace

Workspace* take_workspace() {
  Workspace* used = take_idle([](const Workspace&) { return true; });
  return used != nullptr ? used : make_workspace();
}

Workspace* take_idle_workspace_with_blocks() {
  return take_idle([](const Workspace& workspace) { return !workspace.quarantine.is_empty(); });
}

void return_workspace(Workspace& workspace) {
  const Lock lock;
  workspace.next_idle = idle;
  idle = &workspace;
}

Workspace* first_workspace() { return all.load(); }

void keep_only_workspace(Workspace* workspace) {
  idle = nullptr;
  all = workspace;
  if (workspace != nullptr) workspace->next = nullptr;
  Quarantine::keep_only(workspace != nullptr ? &workspace->quarantine : nullptr);
}

ScanPause::ScanPause() { fork_page.scanners += is_checker() ? ForkPage::kCheckersScan : 1; }

ScanPause::~ScanPause() { fork_page.scanners -= is_checker() ? ForkPage::kCheckersScan : 1; }

bool ScanPause::is_still(const Workspace& workspace) {
  return Patience(kNaps).wait_until(
      [&] { return workspace.call == nullptr || workspace.is_waiting_for_scan; });
}

void wait_for_scan(Workspace& workspace) {
  while (fork_page.scanners != 0) {
    workspace.is_waiting_for_scan = true;
    for (unsigned attempt = 0; fork_page.scanners != 0; ++attempt) {
      back_off(attempt);
      clear_up_after_checker();
    }
    workspace.is_waiting_for_scan = false;
  }
}

}  // namespace whofreed

#pragma once

#include <array>
#include <atomic>

#include "shim/base/kernel.h"
#include "shim/base/scratch.h"
#include "shim/gpu/thread_activity.h"
#include "shim/heap/quarantine.h"
#include "shim/heap/spare_blocks.h"
#include "shim/pools/chunk_cache.h"
#include "shim/stacks/walker.h"
#include "shim/threads/handoff_batch.h"
#include "shim/threads/owner_frees.h"

namespace whofreed {

// What a thread needs for itself. It outlives the thread and goes to the next one, so an ended thread's freed
// blocks stay in quarantine. Valid when zeroed.
struct Workspace {
  static constexpr size_t kSignalStackSize = size_t{1} << 20;

  std::atomic<const Function*> call;  // in progress
  uintptr_t caller_sp;                // of that call
  std::atomic<bool> is_waiting_for_scan;
  OwnerFrees owner_frees;
  std::array<HandoffBatch, 16> handoffs;
  Quarantine quarantine;
  SpareBlocks spare_blocks;
  ChunkCache chunks;
  StackWalker walker;
  Scratch scratch;
  gpu::ThreadActivity gpu;
  void* signal_stack;
  Workspace* next;  // of all
  Workspace* next_idle;
};

// Null if there is no memory.
Workspace* take_workspace();
// One whose quarantine holds something; null if there is none.
Workspace* take_idle_workspace_with_blocks();
void return_workspace(Workspace& workspace);

Workspace* first_workspace();

// In a forked child: the other threads stopped anywhere, so only the forking thread's workspace is sound.
void keep_only_workspace(Workspace* workspace);

// While one exists, no block goes back to its allocator, so every block in the ledger can be read.
class ScanPause {
 public:
  ScanPause();
  ScanPause(const ScanPause&) = delete;
  ScanPause& operator=(const ScanPause&) = delete;
  ~ScanPause();

  // Waits a little for that thread to leave its quarantine alone. False if it does not.
  static bool is_still(const Workspace& workspace);

 private:
  BlockedSignals blocked_;  // a handler that freed a block would wait for this very pause
};

// A freeing thread calls this after it has won its block in the ledger, which orders it with the pause.
void wait_for_scan(Workspace& workspace);

}  // namespace whofreed

// The bytes of a trace file; docs/trace-format.md is the prose form.
//
// A file is a Header and then records, each a multiple of 8 bytes long. Within a version, records only gain
// fields at their end and enums only gain values: a reader zero-extends short records and skips unknown ones.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace whofreed::trace {

inline constexpr std::array<char, 8> kMagic{'W', 'H', 'O', 'F', 'R', 'E', 'E', 'D'};
inline constexpr uint32_t kVersion = 1;
inline constexpr std::string_view kFileSuffix = ".wft";
inline constexpr uint64_t kMaxFileSize = uint64_t{256} << 20;
inline constexpr uint32_t kRecordAlignment = 8;

// The file offset of an earlier record, or 0 for none.
using Ref = uint32_t;

struct Header {
  std::array<char, 8> magic = kMagic;
  uint32_t version = kVersion;
  uint32_t buffered = 0;      // 1: counters reach the file only at errors and at the end
  uint64_t used = 0;          // where the records end; a shorter file was cut off
  uint64_t lost_records = 0;  // did not fit: a full disk, or kMaxFileSize
};

enum class Type : uint32_t {
  Text = 1,
  Process,
  Module,
  Stack,
  Thread,
  Event,
  Finding,
  Launch,
  Hook,
  LargestRequest,
  HeapRanges,
  DeviceMemory,
  Holders,
  GpuFunction,
  GpuThread,
  GpuActivity,
  GuardRule,
  Snapshots,
  SiteUse,
};

struct Record {
  uint32_t size = 0;  // with this prefix, trailing data and padding
  Type type{};
};

// Followed by `length` bytes in no particular encoding.
struct Text {
  static constexpr Type kType = Type::Text;
  Record record;
  uint64_t length = 0;
};

enum class Heap : uint32_t {
  Mimalloc,  // small blocks from mimalloc, large ones from glibc
  System,    // all from glibc
  Foreign,   // all from the program's own allocator, Process::heap_library: no guard bytes
};

enum class End : uint32_t {
  None,  // still running, or killed without a chance to say so
  Exit,
  Signal,
  Exec,
  MpiAbort,  // the value is its error code
};

enum class RankSource : uint16_t {
  None,
  Launcher,       // mpirun's or the scheduler's variables, which a rank's children inherit
  InnerLauncher,  // such as torchrun's, which may itself have been a rank of an outer job
  Mpi,            // MPI_COMM_WORLD
};

enum class MpiState : uint16_t { NotStarted, Starting, Started, Finalizing, Finalized };

// Bits of Process::gaps: what was not watched or recorded in the usual way.
enum Gap : uint32_t {
  kOwnMalloc = 1U << 0,         // Process::heap_library defines malloc ahead of the shim
  kOwnOperators = 1U << 1,      // the program replaces new or delete, so their pairing is not checked
  kNoUnwinder = 1U << 2,        // libunwind could not be loaded: stacks have one frame
  kUntracked = 1U << 3,         // the ledger ran out of memory: some blocks are not in it
  kStacksFull = 1U << 4,        // the stack table ran out of memory: some events have no stack
  kHandoffsFull = 1U << 5,      // too many distinct cross-thread frees: later ones are counted but not listed
  kMpiUnhooked = 1U << 6,       // some MPI function could not be patched
  kGpuUnhooked = 1U << 7,       // some GPU function could not be patched
  kNoLeakScan = 1U << 8,        // under --leaks, the heap could not be searched
  kNoChecker = 1U << 9,         // a snapshot was due, but the process that takes it could not be started
  kHistoryCut = 1U << 10,       // under --history, events could not be written
  kOnlyChosen = 1U << 11,       // under --only: other programs, also those that it executes, leave no trace
  kChildUnrecorded = 1U << 12,  // a process that was forked from it could not write a file of its own
  kErrorsLost = 1U << 13,  // an error, its own or such a process's, could not be written when it happened
  kProgramUnrecorded = 1U << 14,  // it started a program while the folder was gone, or its disk full
  kAllocatorIsNoRoot = 1U << 15,  // under --leaks, the memory of Process::heap_library is not searched
};

// One program image. A pid that calls exec has one file for each image. Updated in place.
struct Process {
  static constexpr Type kType = Type::Process;
  Record record;
  uint32_t pid = 0;
  uint32_t parent_pid = 0;
  int32_t rank = -1;
  uint32_t forked = 0;       // 1: a copy of its parent, whose blocks it inherited
  uint64_t started_at = 0;   // nanoseconds since the epoch
  uint64_t start_ticks = 0;  // field 22 of /proc/PID/stat: tells this process from a later one with its pid
  Ref run = 0;
  Ref launch = 0;  // shared by everything that descends from one `run`, `record` or preloaded command
  Ref host = 0;
  Ref command = 0;  // arguments, each ended by a zero byte
  Heap heap{};
  Ref heap_library = 0;
  uint32_t depth = 0;
  uint32_t gaps = 0;
  uint64_t quarantine_bytes = 0;
  End end{};
  int32_t end_value = 0;  // exit status or signal number
  Ref exec_target = 0;
  uint32_t checked = 0;     // 1: live and quarantined blocks were checked for damage at the end
  uint64_t ended_at = 0;    // nanoseconds since the epoch; 0 if it had no chance to say
  uint32_t world_size = 0;  // how many ranks its job has; 0 if that is not known
  RankSource rank_source{};
  MpiState mpi{};
  Ref chosen_ranks = 0;     // the text of --ranks
  Ref last_call = 0;        // an Event: MPI_Abort, or the MPI call inside which it exited or was told to end
  uint32_t end_sender = 0;  // End::Signal: the pid that sent it, if that was another process
  uint32_t leaks = 0;       // 1: --leaks
  Ref options = 0;  // the flags that would record it alike, apart from --output; each ends in a zero byte
  Ref folder = 0;   // its working directory at the start
  uint32_t leak_scans = 0;  // how many searches of the heap have ended. Its leaks are those of the latest
  Ref history = 0;          // the name of its history file, beside this one
  // Users whose spare folders were used, as uid + 1.
  uint32_t spare_owner = 0;                      // for this file
  std::array<uint32_t, 5> spare_owners_below{};  // for the first of those that it forked or started
};

// One file at one load address.
struct Module {
  static constexpr Type kType = Type::Module;
  Record record;
  uint32_t id = 0;  // from 1
  Ref path = 0;
  Ref build_id = 0;  // raw bytes
  uint32_t is_executable = 0;
  uint64_t bias = 0;       // address in the process minus address in the file
  uint64_t file_size = 0;  // with modified_at, identifies a file that has no build id
  uint64_t modified_at = 0;
};

// A module id, or 0 for code outside all modules, and an address inside the calling or faulting instruction.
struct Frame {
  static constexpr int kAddressBits = 48;
  uint64_t bits = 0;

  static constexpr Frame of(uint32_t module, uint64_t address) {
    return {uint64_t{module} << kAddressBits | Frame{address}.address()};
  }
  [[nodiscard]] constexpr uint32_t module() const { return static_cast<uint32_t>(bits >> kAddressBits); }
  [[nodiscard]] constexpr uint64_t address() const { return bits & ((uint64_t{1} << kAddressBits) - 1); }
};

// Followed by `count` Frames, innermost first. None is the shim's.
struct Stack {
  static constexpr Type kType = Type::Stack;
  Record record;
  uint32_t count = 0;
  uint32_t truncated = 0;  // 1: the depth limit was reached, so outer frames may be missing
};

struct ThreadIdentity {
  uint32_t id = 0;   // from 1, never reused; 0 is an unknown thread
  uint32_t tid = 0;  // 0 if the thread ended so long ago that only its number is known
  uint32_t pid = 0;  // an ancestor's, for the owner of a block inherited through fork
  uint32_t creator = 0;
  Ref created_at = 0;  // a Stack
  std::array<char, 20> name{};
};

// Updated in place. The record with id 0 sums up the ended threads whose records were reused.
struct Thread {
  static constexpr Type kType = Type::Thread;
  Record record;
  uint64_t allocations = 0;
  uint64_t allocated_bytes = 0;
  uint64_t own_frees = 0;  // of blocks that it owned
  uint64_t own_freed_bytes = 0;
  uint64_t other_frees = 0;  // of blocks that it did not own
  // These two keep what other threads write a cache line away from what this one writes.
  ThreadIdentity identity;
  std::array<uint64_t, 3> unused{};
  uint64_t freed_by_others = 0;
  uint64_t bytes_freed_by_others = 0;
};

enum class Role : uint32_t {
  BadFree,
  Free,
  Alloc,
  Call,
  PreviousFree,   // of an earlier block at the same address
  PreviousAlloc,  // of an earlier block at the same address
  Neighbour,      // the allocation of the next block in memory
  Fault,          // where a crash happened, when the Call is a pool's, MPI's or a GPU runtime's
};

struct Event {
  static constexpr Type kType = Type::Event;
  Record record;
  Role role{};
  Ref function = 0;  // "free", "operator new[]"; none for a crash outside a watched call
  Ref stack = 0;
  uint32_t unused = 0;
  ThreadIdentity thread;
};

enum class Kind : uint16_t {
  DoubleFree,
  InvalidFree,
  MismatchedFree,
  Overflow,
  WriteAfterFree,
  Crash,
  CrossThreadFree,
  UseAfterFree,
  FreeInFlight,
  UnevenSize,  // made by the analyzer, from the ranks' LargestRequests
  GpuError,
  Leak,
};

enum class Severity : uint16_t { Error, Warning, Note };

// OtherRank is the analyzer's, from the ranks' HeapRanges.
enum class Where : uint16_t { None, Interior, Stack, Static, Mapped, Unmapped, Unknown, OtherRank };

enum class Detail : uint16_t {
  None,
  WrongFamily,     // mismatched-free; a note where an operator private to some module could explain it
  WrongSize,       // mismatched-free: `given` bytes, not `size`
  WrongAlignment,  // mismatched-free: `given`, not `expected`; 0 is the default alignment
  RanThrough,      // overflow: every guard byte changed, so the write may have gone further
  OnlyGuardEnd,    // overflow: only the last guard bytes changed; may be a write before the Neighbour's start
  FaultAddress,    // crash: `address` is what the instruction tried to touch
  StackOverflow,   // crash: as FaultAddress, and it lies just beyond the stack pointer
  ManyThreads,     // cross-thread-free: also between other threads than those of the events
  WrongInstance,   // mismatched-free: given to the pool instance at `given`, not to that at `expected`
  WrongAllocator,  // mismatched-free: given to a function of another allocator than the block's
  EndedInBulk,     // the Free event is a reset, or the free of the chunk that the block was cut from
  BeforeStart,     // overflow: the allocator's own word before the block changed
  // overflow and use-after-free: the Call's buffer spans `given` bytes from `address`.
  BufferRead,
  BufferWritten,
  BufferPosted,  // a note: a receive, which writes only as much as arrives. If too much does, a BufferWritten
                 // with the same stacks follows
  // gpu-error, by its status.
  OutOfMemory,   // `given` bytes were asked for
  NoDeviceCode,  // the binary has no code that the device can run
  KernelFault,   // an illegal address or the like, which any earlier kernel may have caused. Later calls that
                 // fail with the same status add to the count
  Indirect,      // leak: only other leaked blocks point to it
  // At Moment::Access: the Call is an instruction that touched `address` on a protected page.
  AccessRead,
  AccessWritten,
};

// When damage came to light. Signal is one from outside, such as SIGTERM.
enum class Moment : uint32_t { None, Free, QuarantineEnd, Exit, Exec, Crash, Signal, Snapshot, Access };

// What a pool's, MPI's or a GPU runtime's function had to do with a crash.
enum class CallState : uint32_t { None, Running, Threw };

// The first occurrence of one kind with one set of stacks. `count`, `owner_frees` and ManyThreads are
// updated.
struct Finding {
  static constexpr Type kType = Type::Finding;
  static constexpr uint64_t kOwnerFreesLimit = 10000;
  static constexpr uint64_t kShownBytes = 64;
  Record record;
  Kind kind{};
  Severity severity{};
  Where where{};
  Detail detail{};
  uint64_t count = 0;
  uint64_t time = 0;  // nanoseconds since the epoch
  Ref allocator = 0;
  Moment moment{};
  uint64_t address = 0;  // given to the call; for damage, the block; for a crash, see Detail
  uint64_t block = 0;    // 0 if there is no block
  uint64_t size = 0;
  uint64_t given = 0;
  uint64_t expected = 0;
  // overflow and write-after-free: a half-open range of offsets in the block that holds the change. Negative
  // for BeforeStart.
  uint64_t changed_from = 0;
  uint64_t changed_to = 0;
  uint64_t owner_frees = 0;  // cross-thread-free: blocks of that site freed by their owner, up to the limit
  int32_t signal = 0;
  uint32_t module = 0;  // Where::Static: the module that holds `address`
  std::array<Ref, 6> events{};
  // A crash with a state has that call as its Call event, and the block that it was given, if any. The
  // crash's own stack is then an event of the role Fault.
  CallState call_state{};
  // A pool's cross-thread-free: its latest occurrence. Updated in place.
  uint32_t latest_owner = 0;
  uint32_t latest_freer = 0;
  uint32_t unused = 0;
  uint64_t latest_address = 0;
  uint64_t latest_order = 0;  // grows with each cross-thread free in the process's pools
  uint32_t device = 0;        // its ordinal plus 1: the block's, else the call's. 0 for none
  // A gpu-error, or a crash inside a GPU call.
  int32_t status = 0;
  Ref status_name = 0;
  Ref kernel = 0;               // mangled
  Ref device_architecture = 0;  // "sm_90", "gfx936:xnack-"
  Ref holders = 0;
  Frame device_code;          // the kernel's fat binary or offload bundle; else the last one registered, or 0
  uint64_t leaked_bytes = 0;  // leak: of all `count` blocks, while `size` is the first's. Updated in place
  Ref bytes_now = 0;          // raw, from `changed_from`; at most kShownBytes
  Ref bytes_before = 0;       // the same as they were, if that is known
};

enum class PoolRole : uint8_t { Alloc, Free, Realloc, Reset };

enum class HookState : uint8_t {
  Wanted,  // a function of a pool that the user asked for, whether or not it is ever found
  Hooked,
  Refused,    // left alone, for `reason`
  Annotated,  // by whofreed.h
};

// A described function, or one place where it was found. If any is Wanted, the trace has a Module for each
// file that was searched. The counters are updated in place.
struct Hook {
  static constexpr Type kType = Type::Hook;
  Record record;
  Ref pool = 0;      // its name
  Ref origin = 0;    // "file:line" of the description; none for a built-in one
  Ref function = 0;  // as the description writes it
  Ref symbol = 0;
  Ref reason = 0;
  PoolRole role{};
  HookState state{};
  uint16_t unused = 0;
  Frame entry;  // the module and the function's address
  uint64_t calls = 0;
  uint64_t unknown_frees =
      0;  // of pointers that were not seen to be allocated, and could not be shown to be wrong
};

// What only `whofreed run` can see, in a file of its own: how the program that it started ended.
struct Launch {
  static constexpr Type kType = Type::Launch;
  Record record;
  uint32_t pid = 0;
  End end{};
  int32_t end_value = 0;
  Ref run = 0;
  Ref launch = 0;
  Ref host = 0;
  Ref command = 0;
  uint32_t is_launcher = 0;  // 1: `whofreed mpirun`, which records only the ranks that its program starts
  Ref only = 0;              // the list of --only
  uint32_t unused = 0;
};

// The next two are kept only by a process with a rank, and updated in place.

// The most that one call instruction has asked of the heap, whether or not it got it.
struct LargestRequest {
  static constexpr Type kType = Type::LargestRequest;
  static constexpr uint64_t kHuge = uint64_t{64} << 20;
  Record record;
  Frame caller;
  uint64_t size = 0;
  Ref event = 0;  // the first request of kHuge or more
  uint32_t unused = 0;
};

// Covers every address that the heap has handed out, and little else.
struct HeapRanges {
  static constexpr Type kType = Type::HeapRanges;
  struct Range {
    uint64_t start = 0;
    uint64_t end = 0;  // 0 if it is unused
  };
  Record record;
  std::array<Range, 32> ranges{};
};

// What one GPU runtime has allocated on one device, or pinned on the host. Updated in place.
struct DeviceMemory {
  static constexpr Type kType = Type::DeviceMemory;
  Record record;
  Ref runtime = 0;      // "cuda", "hip"
  uint32_t device = 0;  // its ordinal plus 1; 0 is pinned host memory
  uint64_t peak_bytes = 0;
  uint64_t live_bytes = 0;
  uint64_t live_blocks = 0;
  uint64_t reclaimed_bytes = 0;  // by a reset, or the end of their context
  uint64_t reclaimed_blocks = 0;
};

// The sites that held most of a device's memory when an allocation failed, largest first.
struct Holders {
  static constexpr Type kType = Type::Holders;
  struct Holder {
    Ref event = 0;  // of the role Alloc; 0 if this entry is unused
    uint32_t blocks = 0;
    uint64_t bytes = 0;
  };
  Record record;
  uint64_t live_bytes = 0;  // of all sites
  std::array<Holder, 8> largest{};
};

// The rest are updated in place, and count only outermost calls. Times are nanoseconds, and moments count
// from the epoch.

enum class GpuWork : uint32_t { Other, Memory, Launch, Copy, Fill, Wait };

// Written at its first call. Two records may have one name.
struct GpuFunction {
  static constexpr Type kType = Type::GpuFunction;
  Record record;
  Ref name = 0;
  GpuWork work{};
  uint64_t calls = 0;  // that have returned
  uint64_t failures = 0;
  uint64_t total_time = 0;
  uint64_t longest_time = 0;
};

struct GpuCall {
  static constexpr uint64_t kRunning = UINT64_MAX;
  Ref function = 0;  // a GpuFunction; 0 if this entry is unused
  int32_t status = 0;
  Frame caller;
  uint64_t started_at = 0;
  uint64_t time = 0;  // or kRunning
};

// One thread's latest calls. A later thread may take the record over.
struct GpuThread {
  static constexpr Type kType = Type::GpuThread;
  Record record;
  ThreadIdentity identity;
  uint64_t calls = 0;  // begun; the latest is recent[(calls - 1) % size]
  std::array<GpuCall, 8> recent{};
  GpuCall last_failed;
  Ref last_failed_status_name = 0;
  uint32_t unused = 0;
};

// One for each process that has made a GPU call.
struct GpuActivity {
  static constexpr Type kType = Type::GpuActivity;
  // A call that launches, copies, fills or waits; or a thread's gap between two calls, at the one that ended
  // it.
  struct Pause {
    Ref function = 0;  // a GpuFunction; 0 if this entry is unused
    Ref stack = 0;
    uint64_t started_at = 0;
    uint64_t time = 0;
    ThreadIdentity thread;
  };
  struct Interval {
    uint64_t launches = 0;
    uint64_t time_in_calls = 0;  // of the calls that ended in it
  };
  Record record;
  uint64_t started_at = 0;
  uint64_t interval_time = 0;  // doubles whenever the run outgrows `intervals`
  std::array<Interval, 128> intervals{};
  std::array<Pause, 8> longest_waits{};  // in no order
  std::array<Pause, 8> longest_gaps{};
};

// One --guard. Updated in place.
struct GuardRule {
  static constexpr Type kType = Type::GuardRule;
  Record record;
  Ref text = 0;              // "size=88"
  uint32_t functions = 0;    // function=: how many have been found by that name
  uint64_t guarded = 0;      // blocks
  uint64_t passed_over = 0;  // for want of mappings or memory
};

struct Usage {
  uint64_t blocks = 0;
  uint64_t bytes = 0;
};

// Every process has one, right after its Process. Updated in place.
struct Snapshots {
  static constexpr Type kType = Type::Snapshots;
  Record record;
  uint32_t requested = 0;  // `whofreed snapshot` adds 1
  uint32_t answered = 0;   // what `requested` was when the latest snapshot began; stored when it has ended
  uint64_t taken = 0;
  uint64_t first_at = 0;  // nanoseconds since the epoch
  uint64_t previous_at = 0;
  uint64_t latest_at = 0;
  uint64_t latest_time = 0;  // how long it took
  uint32_t noticed = 0;      // what `requested` was when the process last looked
  uint32_t unused = 0;
};

// The live blocks of one allocating site at the first, the previous and the latest snapshot. Only sites that
// have been among the largest or the fastest growing have one. Updated in place.
struct SiteUse {
  static constexpr Type kType = Type::SiteUse;
  Record record;
  Ref allocator = 0;
  Ref event = 0;  // of the role Alloc; 0 for the sum over all of the allocator's sites
  Usage first;
  Usage previous;
  Usage latest;
  uint64_t rises = 0;  // at how many snapshots it had more bytes than at the one before
};

constexpr uint64_t padded(uint64_t size) {
  return (size + kRecordAlignment - 1) & ~uint64_t{kRecordAlignment - 1};
}

// As in reports.
constexpr std::string_view name(Kind kind) {
  constexpr std::array<std::string_view, 12> kNames{
      "double-free",       "invalid-free",   "mismatched-free", "overflow",    "write-after-free", "crash",
      "cross-thread-free", "use-after-free", "free-in-flight",  "uneven-size", "gpu-error",        "leak"};
  return static_cast<size_t>(kind) < kNames.size() ? kNames[static_cast<size_t>(kind)] : "unknown";
}

static_assert(sizeof(Header) == 32 && sizeof(Text) == 16 && sizeof(Process) == 168 && sizeof(Module) == 48);
static_assert(sizeof(Stack) == 16 && sizeof(Thread) == 128 && sizeof(Event) == 64);
static_assert(sizeof(Finding) == 216 && sizeof(Hook) == 56 && sizeof(Launch) == 48);
static_assert(sizeof(LargestRequest) == 32 && sizeof(HeapRanges) == 520 && sizeof(DeviceMemory) == 56);
static_assert(sizeof(Holders) == 144 && sizeof(GpuFunction) == 48 && sizeof(GpuThread) == 352);
static_assert(sizeof(GpuActivity) == 3096 && sizeof(GuardRule) == 32 && sizeof(Snapshots) == 64);
static_assert(sizeof(SiteUse) == 72);

}  // namespace whofreed::trace

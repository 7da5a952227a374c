#include "shim/threads/thread_table.h"

#include <sys/prctl.h>

#include <algorithm>

#include "shim/base/kernel.h"
#include "shim/base/lock.h"
#include "shim/record/catalog.h"
#include "shim/record/process_record.h"
#include "shim/record/trace_file.h"
#include "shim/tracking/runtime_call.h"

namespace whofreed {

constinit std::atomic<unsigned> numbered_threads;
constinit std::atomic<uintptr_t> thread_routine_return;

namespace {

constexpr ThreadId kEntries = 1U << 15;
constexpr ThreadId kKeptForever = 1024;  // a program's first threads make its long-lived blocks
constexpr ThreadId kIdLimit = 1U << kThreadIdBits;

constinit std::array<Thread, kEntries> table{};
constinit ThreadId last_id;
constinit ThreadId last_inherited_id;

constinit trace::Thread unrecorded;

Thread& entry_for(ThreadId id) { return table[id % kEntries]; }
bool is_own(const Thread& thread) { return thread.id > last_inherited_id; }

trace::Thread* new_counters() {
  const trace::Ref ref = append(trace::Thread{});
  return ref != 0 ? &record_at<trace::Thread>(ref) : &unrecorded;
}

// Moves an ended thread's counts to entry 0.
void fold(trace::Thread& counters) {
  using Record = trace::Thread;
  for (const auto field :
       {&Record::allocations, &Record::allocated_bytes, &Record::own_frees, &Record::own_freed_bytes,
        &Record::other_frees, &Record::freed_by_others, &Record::bytes_freed_by_others}) {
    std::atomic_ref(table[0].counters->*field).fetch_add(std::atomic_ref(counters.*field).exchange(0));
  }
}

void refresh_name(Thread& thread) {
  if (!thread.is_running || !is_own(thread) || thread.tid == 0) return;
  decltype(thread.name) name{};
  if (pthread_equal(thread.handle, pthread_self()) != 0) {
    kernel(SYS_prctl, PR_GET_NAME, name.data());
  } else {
    const size_t length =
        File(FixedText<48>("/proc/", thread.pid, "/task/", thread.tid, "/comm").c_str(), O_RDONLY).read(name);
    if (length == 0) return;
    name[length - 1] = '\0';  // the newline
  }
  thread.counters->identity.name = thread.name = name;
}

}  // namespace

std::span<Thread> used_thread_entries() {
  return std::span(table).first(std::min(last_id + 1, kEntries)).subspan(1);
}

Thread& reserve_thread(Actor creator) {
  const Lock lock;
  if (!has_had_threads()) ++numbered_threads;
  for (ThreadId tries = 0; tries < kEntries && last_id + 1 < kIdLimit; ++tries) {
    const ThreadId id = ++last_id;
    Thread& thread = entry_for(id);
    if (id >= kEntries && (id % kEntries <= kKeptForever || (thread.is_running && is_own(thread)))) continue;
    if (!is_own(thread)) thread.counters = nullptr;
    thread.id = id;
    if (thread.counters != nullptr) fold(*thread.counters);
    thread.tid = 0;
    thread.handle = {};
    thread.argument = nullptr;
    thread.stack = {};
    thread.is_running = true;
    thread.is_mpis = mpi_call.function() != nullptr || is_mpis_thread(creator.thread);
    thread.creator = creator;
    return thread;
  }
  return table[0];
}

bool is_mpis_thread(ThreadId id) { return entry_for(id).id == id && entry_for(id).is_mpis; }

std::span<const Thread> thread_entries() { return table; }

void release_thread(Thread& thread) {
  const Lock lock;
  refresh_name(thread);
  thread.is_running = false;
}

void start_thread(Thread& thread) {
  aside([&] {
    if (thread.id == 0) return;
    if (thread.counters == nullptr) thread.counters = new_counters();
    thread.pid = process_record().pid;
    thread.tid = static_cast<uint32_t>(kernel(SYS_gettid));
    thread.handle = pthread_self();
    thread.counters->identity = identify_thread(thread.id);
  });
}

trace::Thread* counters_of(ThreadId id) {
  if (id <= last_inherited_id) return nullptr;
  const Thread& thread = entry_for(id);
  return thread.id.load(std::memory_order_relaxed) == id ? thread.counters : table[0].counters;
}

trace::ThreadIdentity identify_thread(ThreadId id) {
  Thread& thread = entry_for(id);
  if (id == 0 || thread.id != id) return {.id = id, .pid = process_record().pid};
  refresh_name(thread);
  return {id, thread.tid, thread.pid, thread.creator.thread, cite_stack(thread.creator.site), thread.name};
}

void refresh_thread_name(pthread_t handle) {
  // Newest first: a thread is usually named just after it is created.
  const std::span entries = used_thread_entries();
  const auto found = std::find_if(entries.rbegin(), entries.rend(), [&](const Thread& thread) {
    return thread.is_running && pthread_equal(thread.handle, handle) != 0;
  });
  if (found != entries.rend()) refresh_name(*found);
}

void refresh_thread_names() {
  for (Thread& thread : used_thread_entries()) refresh_name(thread);
}

bool is_on_a_thread_stack(uintptr_t address, const Mapping& mapping) {
  // glibc puts each thread's descriptor, which is its handle, at the top of its stack. The first thread's is
  // elsewhere.
  const std::span later = used_thread_entries().subspan(1);
  return mapping.name.view() == "[stack]" ||
         std::any_of(later.begin(), later.end(), [&](const Thread& thread) {
           return address < thread.handle && mapping.contains(thread.handle) &&
                  thread.handle != table[1].handle;
         });
}

void reset_threads() {
  last_inherited_id = last_id;
  numbered_threads = 0;
  table[0].counters = new_counters();
}

}  // namespace whofreed

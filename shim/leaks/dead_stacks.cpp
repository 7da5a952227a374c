#include "shim/leaks/dead_stacks.h"

#include <sys/auxv.h>

#include "shim/base/first_stack.h"
#include "shim/base/fork_page.h"
#include "shim/base/word_map.h"
#include "shim/stacks/unwinder.h"
#include "shim/threads/thread_table.h"

namespace whofreed::leaks {
namespace {

// A fiber or a handler may run on an array in its thread's stack, and then live frames lie below it.
bool is_on_unbroken_stack(const StillThread& thread) {
  constexpr uintptr_t kLongestEntryCode = 64;
  std::array<trace::Frame, 4096> room;
  for (const trace::Frame frame : unwind(thread.registers, room)) {
    const uintptr_t address = frame.address();
    if (is_signal_return(address)) return false;
    if (address + 1 == thread_routine_return || address - getauxval(AT_ENTRY) < kLongestEntryCode)
      return true;
  }
  return false;
}

// Up to the descriptor, and so with the static thread-local storage. Empty if it is not there any more.
AddressRange stack_of(const Thread& thread, const AddressSpace& space) {
  const Area area = space.area_at(thread.handle);
  if (!area.is_plain() || !area.contains(thread.handle + kDescriptorTidOffset) ||
      load(thread.handle) != thread.handle || load(thread.handle + kDescriptorSelfOffset) != thread.handle)
    return {};
  // The descriptor and its alignment take less than two pages of the size.
  const uintptr_t lowest =
      thread.stack.lowest != 0 ? thread.stack.lowest : thread.handle + 2 * kPageSize - thread.stack.size;
  return area.within({lowest, thread.handle});
}

void list_unused_part(AddressRange stack, const StillThread& thread, PageVector<AddressRange>& into) {
  const uintptr_t sp = thread.registers.values[Registers::kSp];
  if (stack.contains(sp) && is_on_unbroken_stack(thread))
    into.push_back({stack.start, sp - thread.red_zone()});
}

// The rest of the descriptor has the thread's result, which is the program's until it joins the thread.
void list_cached_stack(AddressRange stack, PageVector<AddressRange>& into) {
  constexpr int kEnded = 0;
  constexpr int kJoined = -1;
  const uintptr_t tid_at = stack.end + kDescriptorTidOffset;
  if (load<int>(tid_at) == kEnded) into.push_back({stack.start, tid_at});
  if (load<int>(tid_at) == kJoined) into.push_back({stack.start, round_up(tid_at, kPageSize)});
}

}  // namespace

void list_dead_stacks(const AddressSpace& space, const StoppedThreads& threads,
                      PageVector<AddressRange>& into) {
  // glibc gives an ended thread's stack to a later one.
  WordMap latest_by_handle;
  bool knows_latest = true;
  for (const Thread& thread : used_thread_entries()) {
    const auto* other = pointer_to<Thread>(latest_by_handle.find(thread.handle));
    if (thread.handle != 0 && (other == nullptr || other->id < thread.id))
      knows_latest &= latest_by_handle.store(thread.handle, address_of(&thread));
  }
  latest_by_handle.update_each([&](uint64_t /*handle*/, uint64_t entry) {
    const Thread& thread = *pointer_to<Thread>(entry);
    const bool is_known = knows_latest && thread.stack.size != 0 && counters_of(thread.id) != nullptr;
    const AddressRange stack = is_known ? stack_of(thread, space) : AddressRange{};
    if (stack.is_empty()) return entry;
    if (const StillThread* still = threads.find(static_cast<int>(thread.tid)); still != nullptr) {
      list_unused_part(stack, *still, into);
    } else if (thread.stack.lowest == 0) {
      list_cached_stack(stack, into);
    }
    return entry;
  });
  latest_by_handle.clear();
  if (const StillThread* first = threads.find(fork_page.pid)) {
    list_unused_part(space.first_stack(), *first, into);
  } else {
    into.push_back(space.first_stack().within({0, first_stack_end()}));
  }
}

}  // namespace whofreed::leaks

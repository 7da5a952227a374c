#include "shim/leaks/mpi_handles.h"

#include "shim/heap/heap.h"
#include "shim/leaks/runtime_blocks.h"

namespace whofreed::leaks {
namespace {

// Written under the lock.
constinit WordMap maker_by_handle;
constinit WordMap number_by_handle;

// MPI-IO makes datatypes through the public functions. So do the bindings, but for the program.
bool is_made_for_mpi(Actor made) {
  const Module* caller = calling_module(made.site);
  if (is_mpis_thread(made.thread)) return true;
  if (!is_part_of_mpi(caller) || caller->path.find("/mpi4py/") != std::string_view::npos) return false;
  constexpr std::array<std::string_view, 4> kBindings{"fort.", "_mpifh", "_usempi", "cxx."};
  return std::none_of(kBindings.begin(), kBindings.end(), [&](std::string_view part) {
    return caller->path.find(part, caller->path.rfind('/')) != std::string_view::npos;
  });
}

bool is_mpis_memory(uintptr_t address) {
  if (address == 0) return false;
  const Block block = heap.ledger.containing(address);
  return block.is_live() ? is_mpis_block(block.allocated) : is_part_of_mpi(module_at(address));
}

void widen(AddressRange& range, uintptr_t value) {
  range = range.is_empty() ? AddressRange{value, value + 1}
                           : AddressRange{std::min(range.start, value), std::max(range.end, value + 1)};
}

}  // namespace

void note_new_handle(const Function& function, Caller caller, uintptr_t handle) {
  const Actor made = Call(function, caller).actor();
  if (handle == 0 || made.site == 0) return;
  const Lock lock;
  maker_by_handle.store(handle, Slot::payload(made));
}

void note_freed_handle(uintptr_t handle) {
  const Lock lock;
  for (WordMap* map : {&maker_by_handle, &number_by_handle}) {
    if (map->find(handle) != 0) map->store(handle, 0);
  }
}

void note_fortran_handle(uintptr_t handle, uint32_t number) {
  const Lock lock;
  if (maker_by_handle.find(handle) != 0) number_by_handle.store(handle, number);
}

void UnfreedHandles::fill() {
  maker_by_handle.update_each([&](uint64_t value, uint64_t maker) {
    const Actor made = Slot::actor_in(maker);
    if (is_made_for_mpi(made)) return maker;
    const uintptr_t number = number_by_handle.find(value);
    const uintptr_t sought = number != 0 ? number : value;
    handles_.push_back({sought, value, made, false});
    widen(sought <= UINT32_MAX ? numbers_ : pointers_, sought);
    return maker;
  });
  std::sort(handles_.begin(), handles_.end(),
            [](auto& one, auto& other) { return one.sought < other.sought; });
}

void UnfreedHandles::notice_in(Words words, uintptr_t address) {
  for (const uintptr_t& word : words) {
    const uintptr_t place = address != 0 ? address + (address_of(&word) - address_of(words.data())) : 0;
    if (pointers_.contains(word)) notice(word, place);
    for (const uintptr_t half : {word & UINT32_MAX, word >> 32}) {
      if (numbers_.contains(half)) notice(half, place);
    }
  }
}

// Handles of different kinds may have one number.
void UnfreedHandles::notice(uintptr_t value, uintptr_t address) {
  Handle* handle =
      std::partition_point(handles_.begin(), handles_.end(), [&](auto& each) { return each.sought < value; });
  for (; handle != handles_.end() && handle->sought == value; ++handle)
    handle->is_held = handle->is_held || !is_mpis_memory(address);
}

}  // namespace whofreed::leaks

#include <cstring>
#include <utility>

#include "shim/guard/pages.h"
#include "shim/heap/heap.h"
#include "shim/heap/steps.h"
#include "shim/loader/modules.h"
#include "shim/process/module_watch.h"
#include "shim/ranks/heap_summary.h"
#include "shim/record/process_record.h"
#include "shim/snapshots/snapshot.h"

namespace whofreed {

constinit Allocator heap{{"heap"}};

void lose_track() {
  backend.lose_sight();
  note_gap(trace::kUntracked);
}

bool enter_block(const Call& call, uintptr_t address, const Request& request, Source source) {
  const Actor actor = call.actor();
  Label label = label_for(request.form, source);
  if (source == Source::Guarded) {
    Guard(address, request.size)
        .write_until(end_of_guard({.address = address, .size = request.size, .label = label}));
  } else if (backend.pads()) {
    Guard(address, request.size).write();
  }
  if (backend.pads() && source == Source::Next) label.qualifier |= glibc_header_digest(address);
  if (keeps_history()) note_change(call, heap, BlockChange::EndedUnseen, heap.ledger.find(address));
  if (!heap.ledger.insert(address, request.size, span_of(request.size), actor, label)) return false;
  if (summarises_heap) summarise_block(address, request.size);
  count_allocation(call, heap, address, request.size);
  return true;
}

namespace {

[[gnu::noinline]] void* allocate_guarded(const Call& call, const Request& request, const ActiveRule& rule) {
  uintptr_t block = take_guarded_block(request.size, request.alignment);
  if (block != 0 && !enter_block(call, block, request, Source::Guarded))
    retire_guarded_block(std::exchange(block, 0));
  add_to(block != 0 ? rule.counters->guarded : rule.counters->passed_over, 1);
  return pointer_to(block);
}

}  // namespace

void* allocate_by_shim(const Call& call, const Request& request) {
  if (is_snapshot_requested()) [[unlikely]] {
    answer_snapshot_request();
  }
  if (is_in_loader(call.caller().pc())) [[unlikely]] {
    watch_new_modules();
  }
  if (summarises_heap) [[unlikely]] {
    summarise_request(call, request.size);
  }
  if (const ActiveRule* rule = rule_that_guards(call, request.size)) [[unlikely]] {
    if (void* block = allocate_guarded(call, request, *rule)) return block;
  }
  if (request.size > Backend::kLargestSmall || request.alignment > Backend::kLargestSmallAlignment ||
      call.is_nested() || this_thread.has_ended) [[unlikely]] {
    return nullptr;
  }
  const size_t span = guarded_span(request.size);
  const bool is_common = span < Ledger::kCommonSpanLimit;
  static_assert(Ledger::kCommonSpanLimit <= SpareBlocks::kSpanLimit);
  void* block =
      is_common && request.alignment == 0 ? pointer_to(call.workspace().spare_blocks.take(span)) : nullptr;
  if (block == nullptr) block = backend.take_small(this_thread.small_heap, span, request.alignment);
  if (block == nullptr) [[unlikely]] {
    return nullptr;
  }
  if (request.zeroed) libc_memset(block, 0, request.size);
  if (is_common) [[likely]] {
    if (const Ledger::CommonSlot slot = heap.ledger.common_slot(address_of(block))) [[likely]] {
      const Actor actor = call.actor();
      Guard(address_of(block), request.size).write();
      slot.insert(request.size, actor, label_for(request.form, Source::Mimalloc));
      count_allocation(call, heap, address_of(block), request.size);
      return block;
    }
  }
  if (enter_block(call, address_of(block), request, Source::Mimalloc)) return block;
  // Only the ledger can tell mimalloc's blocks from the others.
  backend.give_back(address_of(block), Source::Mimalloc);
  return nullptr;
}

void* adopt(const Call& call, void* block, const Request& request) {
  // A foreign allocator that calls itself through the shim is still serving the outer call.
  if (block == nullptr || (call.is_nested() && !backend.pads())) return block;
  if (!enter_block(call, address_of(block), request, Source::Next)) lose_track();
  return block;
}

size_t usable_size(void* pointer) {
  if (backend.pads()) {
    const Block block = heap.ledger.find(address_of(pointer));
    if (block.is_known() || backend.sees_all()) return block.size;
  }
  return backend.next_usable_size(pointer);
}

void accept_any_release(void* pointer) {
  Block block = heap.ledger.find(address_of(pointer));
  if (!block.is_live()) return;
  block.label.family = static_cast<uint8_t>(Family::Any);
  restore_block(block);
}

}  // namespace whofreed

#include "shim/heap/allocate.h"

#include <utility>

#include "shim/guard/pages.h"
#include "shim/process/module_watch.h"
#include "shim/record/process_record.h"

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

void* allocate_attentively(const Call& call, Request request) {
  if (is_snapshot_requested()) answer_snapshot_request();
  if (is_in_loader(call.caller().pc())) watch_new_modules();
  if (summarises_heap) summarise_request(call, request.size);
  const ActiveRule* rule = rule_that_guards(call, request.size);
  if (rule == nullptr) return allocate_small(call, request);
  uintptr_t block = request.alignment != Request::kUnservedAlignment
                        ? take_guarded_block(request.size, request.alignment)
                        : 0;
  if (block != 0 && !enter_block(call, block, request, Source::Guarded))
    retire_guarded_block(std::exchange(block, 0));
  add_to(block != 0 ? rule->counters->guarded : rule->counters->passed_over, 1);
  return block != 0 ? pointer_to(block) : allocate_small(call, request);
}

void* allocate_uncommon(const Call& call, Request request) {
  if (request.size > Backend::kLargestSmall || request.alignment > Backend::kLargestSmallAlignment ||
      call.is_nested())
    return nullptr;
  void* block = take_from_mimalloc(guarded_span(request.size), request.alignment);
  if (block == nullptr) return nullptr;
  if (request.zeroed) libc_memset(block, 0, request.size);
  return enter_small(call, block, request);
}

void* enter_small(const Call& call, void* block, Request request) {
  if (enter_block(call, address_of(block), request, Source::Mimalloc)) return block;
  // Only the ledger can tell mimalloc's blocks from the others.
  backend.give_back(address_of(block), Source::Mimalloc);
  return nullptr;
}

void* adopt(const Call& call, void* block, Request request) {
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

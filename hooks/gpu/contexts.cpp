#include "hooks/gpu/contexts.h"

#include "shim/base/word_map.h"
#include "shim/gpu/blocks.h"
#include "shim/gpu/failures.h"

namespace whofreed::gpu {
namespace {

// What the thread last asked for. The driver knows better, where there is one.
struct Chosen {
  std::array<uint8_t, kVendors> devices;
  uintptr_t context;
};

constinit thread_local Chosen chosen{};
constinit WordMap id_by_context;  // of those that the program has created
constinit std::atomic<uint32_t> last_context_id;
constinit std::array<std::atomic<int>, kMostDevices + 1> primary_references{};
constinit std::atomic<int> captures;

uint32_t id_of(uintptr_t context) {
  return context != 0 && last_context_id != 0 ? static_cast<uint32_t>((Lock(), id_by_context.find(context)))
                                              : 0;
}

void reclaim(const Hook& hook, Caller caller, Place place) {
  reclaim_blocks(Call(hook.tally.function, caller), hook.library->vendor(), place);
  forget_fault();
}

}  // namespace

Place current_place(const Vendor& vendor) {
  const uint8_t device = chosen.devices[vendor.index()];
  const Library* driver = vendor.is_hip ? nullptr : Library::driver();
  if (driver == nullptr) return {device};
  return {static_cast<uint8_t>(driver->current_device().value_or(device)),
          last_context_id != 0 ? id_of(driver->current_context().value_or(chosen.context)) : 0};
}

bool is_capturing() { return captures > 0; }

// Blocks end before the call, since it may free them through other watched functions.
void before_context_call(const Hook& hook, const Arguments& arguments, Caller caller) {
  if (hook.meaning.action == Action::Reset) {
    const Place place = hook.signature.device >= 0
                            ? Place{static_cast<uint8_t>(arguments.at(hook.signature.device))}
                            : current_place(hook.library->vendor());
    // A reset leaves alone a context that the program has created.
    if (place.context == 0) reclaim(hook, caller, place);
  } else if (hook.meaning.action == Action::DestroyContext) {
    const uintptr_t context = arguments.at(hook.signature.pointer);
    const uint32_t id = id_of(context);
    if (id == 0) return;
    reclaim(hook, caller, {.context = id});
    const Lock lock;
    id_by_context.store(context, 0);
  }
}

void after_context_call(const Hook& hook, const Arguments& arguments, Caller caller, bool succeeded) {
  const auto device = static_cast<uint8_t>(arguments.at(hook.signature.device));
  // A capture that has gone wrong ends too.
  if (hook.meaning.action == Action::EndCapture && --captures < 0) ++captures;
  if (!succeeded) return;
  switch (hook.meaning.action) {
    case Action::SetDevice:
      chosen.devices[hook.library->vendor().index()] = device;
      chosen.context = 0;
      break;
    case Action::CreateContext:
      if (const Lock lock; (chosen.context = arguments.behind(hook.signature.out)) != 0)
        id_by_context.store(chosen.context, ++last_context_id);
      break;
    case Action::SetContext:
      chosen.context = arguments.at(hook.signature.pointer);
      break;
    case Action::RetainPrimary:
      ++primary_references[device];
      break;
    case Action::ReleasePrimary:
      if (const bool is_held = --primary_references[device] > 0;
          !hook.library->is_primary_context_active(device).value_or(is_held))
        reclaim(hook, caller, {device});
      break;
    case Action::BeginCapture:
      ++captures;
      break;
    default:
      break;
  }
}

}  // namespace whofreed::gpu

#include "hooks/pools/search.h"

#include <algorithm>
#include <new>

#include "common/pools/matcher.h"
#include "hooks/operator_forms.h"
#include "hooks/patch/thunk.h"
#include "hooks/pools/pool_hook.h"
#include "shim/base/lock.h"
#include "shim/process/module_watch.h"
#include "shim/process/start.h"
#include "shim/record/catalog.h"

namespace whofreed {
namespace {

using trace::HookState;
using trace::PoolRole;

struct Search {
  explicit Search(std::string_view selection)
      : descriptions(pools::load_descriptions(selection)), matcher(descriptions.pools) {}

  pools::Descriptions descriptions;
  pools::Matcher matcher;
  WordMap hook_by_place;
  WordMap unhooked;  // allocating functions in the user's descriptions, by Signature
};

constinit Search* search;

Pool* pool_for(const pools::Pool& described) {
  const auto has = [&](auto test) {
    return std::ranges::any_of(described.functions, test, &pools::Signature::convention);
  };
  // With a status to tell failure by, 0 is a handle like any other.
  const auto may_give_zero = [](const pools::Convention& call) {
    return call.role == PoolRole::Alloc && call.has_status();
  };
  const auto resets = [](const pools::Convention& call) { return call.role == PoolRole::Reset; };
  return pool_named(described.name, {.has_handles = described.handles != pools::Handles::No,
                                     .has_zero_handle = has(may_give_zero),
                                     .passes_foreign = described.passes_foreign,
                                     .inlining = described.inlining,
                                     .is_heap = described.is_heap,
                                     .can_reset = has(resets)});
}

struct OwnOperator {
  std::string_view prefix;
  const char* name;
  Family family;
};

// A module's own operators are described by symbol, and reported as the shim's are.
void name_own_operator(EntryPoint& entry) {
  constexpr std::array kOperators{OwnOperator{"_Znw", "operator new", Family::New},
                                  OwnOperator{"_Zna", "operator new[]", Family::NewArray},
                                  OwnOperator{"_Zdl", "operator delete", Family::New},
                                  OwnOperator{"_Zda", "operator delete[]", Family::NewArray}};
  for (const OwnOperator& known : kOperators) {
    if (!entry.symbol.starts_with(known.prefix)) continue;
    entry.function.name = known.name;
    if (entry.symbol.find("align_val_t") == std::string_view::npos) entry.family = known.family;
  }
}

PoolHook* make_hook(const pools::Pool& described, const pools::Signature& function) {
  auto* hook = permanent<PoolHook>();
  if (hook == nullptr || (hook->entry.pool = pool_for(described)) == nullptr) return nullptr;
  hook->entry.function.name = function.name.c_str();
  hook->entry.role = function.convention.role;
  hook->entry.family = Family::Any;
  hook->entry.inlining = described.inlining;
  hook->entry.is_inlining_settled = described.inlining != pools::Inlining::Unknown;
  hook->entry.origin = described.origin;
  hook->convention = function.convention;
  hook->handles = described.handles;
  return hook;
}

void hook_match(const Module& module, const pools::Match& match) {
  const trace::Frame place = trace::Frame::of(module.id, module.bias + match.address);
  // Loaded again at the same address, or claimed by an earlier pool.
  if (const uint64_t known = search->hook_by_place.find(place.bits)) {
    const PoolHook& hook = *pointer_to<PoolHook>(known);
    if (hook.entry.state == HookState::Hooked) (void)hook.patch.apply();
    return;
  }
  PoolHook* hook = make_hook(*match.pool, *match.function);
  if (hook == nullptr) return;
  EntryPoint& entry = hook->entry;
  entry.place = place;
  entry.symbol = keep_text(match.symbol);
  if (match.pool->is_heap) name_own_operator(entry);
  if (match.is_clone) {
    entry.reason = "it is a copy that the compiler made with other arguments";
  } else if (!module.contains(place.address())) {
    entry.reason = "its address is outside the module";
  } else {
    hook->has_stack_arguments = may_read_stack_arguments(place.address(), match.size);
    entry.reason = hook->patch.prepare(place.address(), match.size, whofreed_pool_thunk, hook);
  }
  entry.state = entry.reason.empty() ? HookState::Hooked : HookState::Refused;
  // The record must be there before the first call is.
  record_entry_point(entry);
  if (entry.state == HookState::Hooked) {
    keep_vectors_aside();
    if (const std::string_view reason = hook->patch.apply(); !reason.empty())
      refuse_entry_point(entry, reason);
  }
  if (entry.allocates()) {
    if (search->unhooked.find(address_of(match.function)) != 0) {
      search->unhooked.store(address_of(match.function), 0);
      --entry.pool->unhooked_allocs;
    }
    if (entry.state == HookState::Refused) entry.pool->misses_allocations = true;
    if (!match.is_interposable) entry.pool->has_private_alloc = true;
  }
  search->hook_by_place.store(place.bits, address_of(hook));
}

// Before any of them is patched.
void note_array_operators(const Module& module, std::span<const pools::Match> matches) {
  const auto find = [&](std::string_view symbol) {
    const auto found = std::find_if(matches.begin(), matches.end(),
                                    [&](const pools::Match& match) { return match.symbol == symbol; });
    return found != matches.end() ? &*found : nullptr;
  };
  const pools::Match* plain_new = find("_Znwm");
  Pool* pool = plain_new != nullptr ? pool_for(*plain_new->pool) : nullptr;
  if (pool == nullptr) return;
  // An array form arrives as the plain one if the module lacks it, if they share their code, or if it calls
  // that and is inlined.
  const auto stands_alone = [&](const pools::Match* array, const pools::Match* plain) {
    return array != nullptr && plain != nullptr &&
           !may_branch_to(module.bias + array->address, array->size, module.bias + plain->address);
  };
  const bool are_apart =
      stands_alone(find("_Znam"), plain_new) && stands_alone(find("_ZdaPv"), find("_ZdlPv"));
  (are_apart ? pool->tells_arrays_apart : pool->forwards_arrays) = true;
}

}  // namespace

bool are_pool_descriptions_loaded() { return search != nullptr; }

void hook_pools(const link_map& object, const Module& module, const elf::ElfFile& file) {
  if (are_pools_wanted()) cite_module(module.id);
  notice_operators_of(object);
  // The heap's own hooks stand in front of these, and no built-in pool is in glibc.
  const bool is_glibc = &object == &libc_object() || is_in_loader(module.start);
  const bool is_behind_shim = is_glibc || has_ordinary_operators(object);
  if (is_glibc && !are_pools_wanted()) return;
  std::vector<pools::Match> matches = search->matcher.find_in(file, module.path);
  std::erase_if(matches, [&](const pools::Match& match) { return match.pool->is_heap && is_behind_shim; });
  note_array_operators(module, matches);
  for (const pools::Match& match : matches) hook_match(module, match);
}

void load_pool_descriptions() {
  void* room = permanent<Search>();
  if (room == nullptr) return;
  search = new (room) Search(options.pools);
  if (is_first_in_launch() && !search->descriptions.problem.empty())
    refuse_to_start(search->descriptions.problem);
  if (search->descriptions.problem.empty()) options.pools = search->descriptions.selection;
  for (const pools::Pool& described : search->descriptions.pools) {
    if (!described.was_asked_for) continue;
    for (const pools::Signature& function : described.functions) {
      PoolHook* hook = make_hook(described, function);
      if (hook == nullptr) return;
      record_entry_point(hook->entry);
      // A built-in description lists the functions of several versions.
      if (hook->entry.allocates() && !described.origin.empty() &&
          search->unhooked.store(address_of(&function), 1))
        ++hook->entry.pool->unhooked_allocs;
    }
  }
}

}  // namespace whofreed

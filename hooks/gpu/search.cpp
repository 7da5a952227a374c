#include "hooks/gpu/search.h"

#include <algorithm>

#include "common/elf/gnu_hash.h"
#include "common/fixed_text.h"
#include "hooks/gpu/hook.h"
#include "shim/base/word_map.h"
#include "shim/record/process_record.h"

namespace whofreed {
namespace gpu {
namespace {

using Name = FixedText<96>;

struct Interface {
  Api api;
  std::string_view prefix;
  std::array<std::string_view, 4> markers;  // of which a library has at least one
};

constexpr Interface kDriver{
    kCudaDriver, "cu", {"cuInit", "cuMemAlloc_v2", "cuGetProcAddress", "cuGetProcAddress_v2"}};
constexpr std::array kInterfaces{
    Interface{kCudaRuntime, "cuda", {"cudaMalloc", "cudaFree", "cudaLaunchKernel", "cudaMallocHost"}},
    kDriver, Interface{kHip, "hip", {"hipMalloc", "hipFree", "hipLaunchKernel", "hipHostMalloc"}}};

constexpr std::array<std::string_view, 10> kSuffixes{"_v2",   "_v3",      "_v4",      "R0600", "_ptds",
                                                     "_ptsz", "_v2_ptds", "_v2_ptsz", "_spt",  ""};

constinit WordMap library_by_module;
constinit WordMap name_by_address;  // a hash of what the driver was asked for

// Calls `visit(name)` for each function that the row stands for in that interface.
template <typename Visit>
void for_each_name(const Row& row, const Interface& interface, Visit visit) {
  if ((row.apis & interface.api) == 0) return;
  const size_t underscores = row.name.find_first_not_of('_');
  const Name name(std::string_view(row.name.data(), underscores), interface.prefix,
                  std::string_view(row.name.begin() + underscores, row.name.end()));
  visit(name.view());
  if (row.meaning.action == Action::Copy) visit(Name(name.view(), "Async").view());
}

bool has_narrow_form(const Row& row) { return (row.apis & kOnceNarrow) != 0; }

void give_up(Hook& hook) {
  hook.is_ambiguous = true;
  if (changes_blocks(hook.meaning.action)) note_gap(trace::kGpuUnhooked);
}

bool are_alike(const Row& a, const Row& b) {
  return a.meaning.action == b.meaning.action && a.meaning.memory == b.meaning.memory &&
         a.parameters == b.parameters && a.meaning.element_bytes == b.meaning.element_bytes;
}

void hook_function(Library& library, const Module& module, const Definition& function, const Row& row,
                   std::string_view name) {
  auto* hook = static_cast<Hook*>(hook_at(module, function.address));
  if (hook != nullptr && !are_alike(*hook->row, row)) return give_up(*hook);
  if (hook == nullptr && (hook = permanent<Hook>()) != nullptr) {
    const Action action = row.meaning.action;
    hook->meaning = row.meaning;
    hook->signature = signature_of(row);
    hook->library = &library;
    hook->row = &row;
    hook->tally.work = row.meaning.work;
    hook->tally.function = {.name = keep_text(name).data(),
                            .is_reset = action == Action::Reset || action == Action::DestroyContext ||
                                        action == Action::ReleasePrimary};
  }
  if (hook == nullptr || !install_hook(*hook, module, function, whofreed_gpu_thunk))
    note_gap(trace::kGpuUnhooked);
}

void hook_library(const RuntimeSymbols& symbols, const Interface& interface) {
  const uint64_t key = uint64_t{interface.api} << 32 | symbols.module().id;
  auto* library = permanent_for<Library>(library_by_module, key);
  if (library == nullptr) return note_gap(trace::kGpuUnhooked);
  library->bind(interface.api, symbols);
  for (const Row& row : rows()) {
    for_each_name(row, interface, [&](std::string_view name) {
      const bool is_superseded =
          interface.api == kCudaDriver && has_narrow_form(row) && symbols.has(Name(name, "_v2").view());
      for (const std::string_view suffix : kSuffixes) {
        const Definition function = symbols.find(Name(name, suffix).view());
        if (function.address != 0 && !(suffix.empty() && is_superseded))
          hook_function(*library, symbols.module(), function, row, name);
      }
      if (const Definition function = row.mangled.empty() ? Definition{} : symbols.find(row.mangled);
          function.address != 0)
        hook_function(*library, symbols.module(), function, row, name);
    });
  }
}

void hook_handed_out(Library& driver, std::string_view wanted, int version, uintptr_t address) {
  const Module* module = module_at(address);
  if (module == nullptr) return;
  const Row* found = nullptr;
  for (const Row& row : rows())
    for_each_name(row, kDriver, [&](std::string_view name) { found = name == wanted ? &row : found; });
  const uint64_t name = uint64_t{elf::gnu_hash(wanted)} << 1 | 1;
  const uint64_t place = trace::Frame::of(module->id, address).bits;
  const uint64_t earlier_name = name_by_address.find(place);
  name_by_address.store(place, name);
  auto* hook = static_cast<Hook*>(hook_at(*module, address));
  if (found == nullptr)
    return hook != nullptr && !wanted.starts_with(hook->tally.function.name) ? give_up(*hook) : void();
  if (version < kFirstWideVersion && has_narrow_form(*found)) return;
  if (hook != nullptr || earlier_name == 0 || earlier_name == name)
    hook_function(driver, *module, {.address = address}, *found, wanted);
}

}  // namespace

void hook_looked_up(Library& driver, std::string_view name, int version, uintptr_t address) {
  if (address != 0) aside([&] { hook_handed_out(driver, name, version, address); });
}

}  // namespace gpu

void hook_gpu(const RuntimeSymbols& symbols) {
  for (const gpu::Interface& interface : gpu::kInterfaces) {
    if (std::any_of(interface.markers.begin(), interface.markers.end(),
                    [&](std::string_view name) { return symbols.has(name); }))
      gpu::hook_library(symbols, interface);
  }
}

}  // namespace whofreed

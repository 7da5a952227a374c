#include "hooks/mpi/search.h"

#include <algorithm>

#include "common/fixed_text.h"
#include "hooks/mpi/hook.h"
#include "shim/process/settings.h"
#include "shim/record/process_record.h"

namespace whofreed {
namespace mpi {
namespace {

using Name = FixedText<64>;

constinit WordMap library_by_module;

class Search {
 public:
  Search(const RuntimeSymbols& symbols, Library& library) : symbols_(symbols), library_(library) {}

  void hook_row(const Row& row) {
    if (is_about_handles(row.action) && !options.leaks) return;
    const Signature blocking = signature_of(row);
    hook_widths(Name(row.name), blocking);
    if (row.action != Action::Move) return;
    Signature nonblocking = blocking;
    nonblocking.status = -1;
    nonblocking.new_request =
        blocking.status >= 0 ? blocking.status : static_cast<Position>(nonblocking.argument_count++);
    const std::string_view rest(row.name.begin() + 1, row.name.end());
    hook_widths(Name('I', static_cast<char>(row.name.front() | 0x20), rest), nonblocking);
    Signature persistent = nonblocking;
    persistent.is_persistent = true;
    const bool takes_info = (blocking.send.peer < 0 && blocking.receive.peer < 0) || blocking.partitions >= 0;
    if (takes_info) persistent.new_request = static_cast<Position>(persistent.argument_count++);
    hook_widths(Name(row.name, "_init"), persistent);
  }

  void hook_error_handling() {
    for (const std::string_view symbol : {"MPIR_Err_return_comm", "MPIR_Err_return_win"})
      patch(symbol, "MPI's error handler", {.action = Action::HandleError, .argument_count = 3});
  }

  [[nodiscard]] bool has_hooked_all() const { return has_hooked_all_; }

 private:
  void hook_widths(const Name& name, Signature signature) {
    signature.is_simple_message = !signature.is_persistent && !signature.has_long_counts &&
                                  (signature.send.peer >= 0) != (signature.receive.peer >= 0);
    hook(Name("PMPI_", name.view()), signature);
    signature.is_simple_message = false;
    // Open MPI 4 has persistent collectives as an extension.
    if (signature.is_persistent) hook(Name("PMPIX_", name.view()), signature);
    signature.has_long_counts = signature.has_long_displacements = true;
    if (signature.action == Action::Move) hook(Name("PMPI_", name.view(), "_c"), signature);
  }

  void hook(const Name& symbol, const Signature& signature) {
    has_hooked_all_ &= patch(symbol.view(), symbol.c_str() + 1, signature);
  }

  // False if the function is there and cannot be patched.
  bool patch(std::string_view symbol, const char* name, const Signature& signature) {
    const Definition function = symbols_.find(symbol);
    if (function.address == 0) return true;
    auto* hook = static_cast<Hook*>(hook_at(symbols_.module(), function.address));
    if (hook == nullptr && (hook = permanent<Hook>()) != nullptr) {
      hook->function.name = keep_text(name).data();
      hook->signature = signature;
      hook->library = &library_;
    }
    return hook != nullptr && install_hook(*hook, symbols_.module(), function, whofreed_mpi_thunk);
  }

  const RuntimeSymbols& symbols_;
  Library& library_;
  bool has_hooked_all_ = true;
};

bool hook_library(const RuntimeSymbols& symbols, const Abi& abi) {
  auto* library = permanent_for<Library>(library_by_module, symbols.module().id);
  if (library == nullptr) return false;
  const bool can_check = library->bind(abi, symbols);
  Search search(symbols, *library);
  for (const Row& row : rows()) search.hook_row(row);
  search.hook_error_handling();
  return can_check && search.has_hooked_all();
}

}  // namespace
}  // namespace mpi

void hook_mpi(const RuntimeSymbols& symbols) {
  if (!symbols.has("PMPI_Comm_rank")) return;
  for (const mpi::Abi* abi : {&mpi::kOpenMpi, &mpi::kMpich}) {
    if (std::none_of(abi->markers.begin(), abi->markers.end(), [&](const char* name) {
          return symbols.has(name) || symbols.find(name, STT_OBJECT).address != 0;
        }))
      continue;
    if (!mpi::hook_library(symbols, *abi)) note_gap(trace::kMpiUnhooked);
    return;
  }
}

}  // namespace whofreed

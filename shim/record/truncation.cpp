#include "shim/record/truncation.h"

#include <sys/mman.h>

#include "shim/base/lock.h"
#include "shim/base/memory.h"
#include "shim/base/own_pages.h"
#include "shim/heap/heap.h"
#include "shim/history/history.h"
#include "shim/record/process_record.h"
#include "shim/record/trace_file.h"

namespace whofreed {

bool survive_truncation(const siginfo_t& info) {
  const uintptr_t address = address_of(info.si_addr);
  if (info.si_signo != SIGBUS || info.si_code != BUS_ADRERR || !is_own_page(address)) return false;
  // The heap counts as the shim's, and the program may map a file over its own block.
  if (heap.ledger.containing(address).is_live()) return false;
  bool can_go_on = true;
  aside([&] {
    if (take_fault_as_truncation(address)) return;
    // It is in the history, or in an ancestor's trace. A second fault in this handler would be fatal.
    check_for_truncation();
    if (keeps_history()) note_gap(trace::kHistoryCut);
    can_go_on = map_memory(kPageSize, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0,
                           round_down(address, kPageSize)) != nullptr;
  });
  return can_go_on;
}

}  // namespace whofreed

#pragma once

#include "shim/ledger/ledger.h"

namespace whofreed {

// One number of up to 40 bits for each address, which outlasts the block there. Lock-free, and valid when
// zeroed.
class Remarks {
 public:
  // The table is smaller if it knows a `span` within which no other block starts.
  void store(uintptr_t address, uint64_t value, size_t span = 0) {
    ledger_.insert(address, 0, span, {},
                   {.source = static_cast<uint8_t>(value >> 32), .qualifier = static_cast<uint32_t>(value)});
  }
  [[nodiscard]] uint64_t find(uintptr_t address) const {
    const Label label = ledger_.find(address).label;
    return uint64_t{label.source} << 32 | label.qualifier;
  }

 private:
  Ledger ledger_;
};

}  // namespace whofreed

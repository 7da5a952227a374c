// A call that frees always goes on to the runtime, whose answer settles what the ledger cannot.
#pragma once

#include <initializer_list>

#include "shim/gpu/vendor.h"

namespace whofreed::gpu {

class Memories {
 public:
  constexpr Memories(std::initializer_list<Memory> memories = {}) {
    for (const Memory memory : memories) bits_ |= 1U << static_cast<unsigned>(memory);
  }

  [[nodiscard]] bool contains(Memory memory) const {
    return (bits_ >> static_cast<unsigned>(memory) & 1) != 0;
  }

 private:
  uint16_t bits_ = 0;
};

// What a function frees.
struct ReleaseRule {
  Memory own{};
  Memories others;
  Memories tolerated;  // by some runtimes, against their documentation
};

// Lives on the program's stack for as long as the runtime's function runs.
class Release {
 public:
  void begin(const Call& call, Vendor& vendor, const ReleaseRule& rule, uintptr_t address);

  // True if the call is a finding, and so no gpu-error as well.
  bool end(Call& call, int status);

  // For what a runtime frees by itself.
  static void quietly(const Call& call, Vendor& vendor, const ReleaseRule& rule, uintptr_t address);

 private:
  // What the ledgers know of the address.
  enum class Case : uint8_t {
    Freed,           // a live block, which this call has won
    Dereferenced,    // a live block that has further references
    Reported,        // in a live block that this function must not be given
    Tolerated,       // the same, unless the runtime accepts it
    Foreign,         // a live block of an allocator that is not the vendor's
    PerhapsForeign,  // the same, but the runtime may know the address too
    NotLive,
  };

  bool claim(const Call& call, GpuAllocator& allocator);
  void inspect(const Call& call, const ReleaseRule& rule);
  void inspect_live_block(const Call& call, const ReleaseRule& rule, GpuAllocator& allocator,
                          const Block& block);
  bool judge_pointer(const Call& call, int status);
  [[nodiscard]] GpuAllocator& own_allocator() const { return static_cast<GpuAllocator&>(*found_.allocator); }

  Vendor* vendor_;
  uintptr_t address_;
  SiteId site_;
  Case case_;
  Found found_;
  Block earlier_;
};

}  // namespace whofreed::gpu

#include "shim/debugger/legend.h"

#include <bit>

#include "shim/base/kernel.h"
#include "shim/gpu/vendor.h"
#include "shim/guard/pages.h"
#include "shim/heap/heap.h"
#include "shim/loader/modules.h"
#include "shim/pools/pool.h"
#include "shim/threads/thread_table.h"

// The allocators derive from each other, with no virtual base.
#pragma GCC diagnostic ignored "-Winvalid-offsetof"

namespace whofreed {

// The reader knows only this much by heart. It refuses a legend with another version or other names.
struct Legend {
  // Raise it when the tables must be read in another way, though each name below still holds.
  static constexpr uint32_t kVersion = 1;

  // A member's offset and size, or with 0 bytes a number.
  struct Entry {
    std::array<char, 31> name;
    uint8_t bytes;
    uint64_t value;
  };

  std::array<char, 8> magic;
  uint32_t version;
  uint32_t count;  // 0 until the shim has started
  const Legend* self;
  std::array<Entry, 96> entries;
};

constinit Legend legend{.magic = trace::kMagic};

#define MEMBER(Type, member) add(#Type "." #member, offsetof(Type, member), sizeof(Type::member))

// A friend of the tables.
class LegendWriter {
 public:
  void write() {
    add_roots();
    add_allocators();
    add_ledger();
    add_slot();
    add_sites();
    add_threads_and_modules();
    legend.version = Legend::kVersion;
    legend.self = &legend;
    legend.count = count_;
  }

  struct Stop {
    uint64_t tid;  // 0 if there is none
    const char* kind;
    uintptr_t address;
  };
  static inline constinit Stop stop{};

 private:
  struct Shape {
    uint8_t granule_bits;
    uint8_t reach_bits;  // its blocks are shorter than this
    uint8_t slot_bytes;
    bool is_small;
  };
  static inline constinit std::array<Shape, Ledger::kTiers> shapes{};

  template <size_t Length>
  void add(const char (&name)[Length], uint64_t value, uint8_t bytes = 0) {
    static_assert(Length <= sizeof(Legend::Entry::name));
    if (count_ == legend.entries.size()) return;
    Legend::Entry& entry = legend.entries[count_++];
    std::copy_n(name, Length, entry.name.begin());
    entry.bytes = bytes;
    entry.value = value;
  }

  void add_roots() {
    add("heap", address_of(&heap));
    add("pools", address_of(&pool_list()));
    add("runtime_allocators", address_of(&runtime_allocator_list()));
    add("guarded_regions", address_of(&guarded_regions()));
    add("sites", address_of(&sites));
    add("threads", address_of(thread_entries().data()));
    add("modules", address_of(module_entries().data()));
    add("shapes", address_of(shapes.data()));
    add("stop", address_of(&stop));
    MEMBER(Stop, tid);
    MEMBER(Stop, kind);
    MEMBER(Stop, address);
  }

  void add_allocators() {
    using gpu::GpuAllocator;
    add("Allocator.size", sizeof(Allocator));
    MEMBER(Allocator, name);
    MEMBER(Allocator, has_handles);
    add("Allocator.ledger", offsetof(Allocator, ledger));
    add("Pool.all_levels", offsetof(Pool, all_levels));
    add("Pool.earlier_lives", offsetof(Pool, earlier_lives));
    add("Pool.remarks", offsetof(Pool, remarks));
    MEMBER(Pool, deepest);
    add("Pool.next", offsetof(Pool, next), sizeof(void*));
    add("RuntimeAllocator.handle_sizes", offsetof(RuntimeAllocator, handle_sizes));
    add("RuntimeAllocator.next", offsetof(RuntimeAllocator, next), sizeof(void*));
    add("GpuAllocator.earlier_lives", offsetof(GpuAllocator, earlier_lives));
    add("GpuAllocator.devices", offsetof(GpuAllocator, devices));
    static_assert(sizeof(Remarks) == sizeof(Ledger));
  }

  void add_ledger() {
    for (size_t tier = 0; tier < shapes.size(); ++tier) {
      const Tier::Shape shape = Ledger::shape(tier);
      shapes[tier] = {static_cast<uint8_t>(shape.granule_bits),
                      static_cast<uint8_t>(std::countr_zero(Ledger::longest_in(tier))),
                      static_cast<uint8_t>(shape.slot_bytes()), shape.is_small()};
    }
    add("Shape.count", shapes.size());
    add("Shape.size", sizeof(Shape));
    MEMBER(Shape, granule_bits);
    MEMBER(Shape, reach_bits);
    MEMBER(Shape, slot_bytes);
    MEMBER(Shape, is_small);
    add("Ledger.tiers_", offsetof(Ledger, tiers_));
    add("Tier.size", sizeof(Tier));
    MEMBER(Tier, root_);
    add("Tier.address_bits", Tier::kAddressBits);
    add("Tier.branch_bits", Tier::kBranchBits);
    add("Tier.leaf_bits", Tier::kLeafBits);
  }

  // The masks come from the functions that fill a slot.
  void add_slot() {
    MEMBER(Slot, status);
    MEMBER(Slot, origin);
    MEMBER(Slot, address);
    MEMBER(Slot, size);
    add("State.live", static_cast<uint64_t>(Block::State::Live));
    add("mask.state", Slot::kStateMask);
    add("mask.low_address", Slot::live_status(UINTPTR_MAX, {}) ^ Slot::live_status(0, {}));
    add("mask.small_size", Slot::kHeadMask);
    add("mask.site", Slot::payload(Actor{.site = (1U << kSiteIdBits) - 1}));
    add("mask.thread", Slot::payload(Actor{.thread = (1U << kThreadIdBits) - 1}));
    add("mask.source", Slot::payload(Label{.source = UINT8_MAX}));
    add("mask.qualifier", Slot::payload(Label{.qualifier = UINT32_MAX}));
  }

  void add_sites() {
    using Site = SiteTable::Site;
    add("SiteTable.segments_", offsetof(SiteTable, segments_));
    add("SiteTable.unit", SiteTable::kUnit);
    add("SiteTable.segment_units", SiteTable::kSegmentUnits);
    add("SiteTable.piece_frames", SiteTable::kPieceFrames);
    add("Site.function", offsetof(Site, function), sizeof(void*));
    MEMBER(Site, frame_count);
    MEMBER(Site, first_piece);
    MEMBER(Function, name);
    add("mask.frame_module", trace::Frame::of(UINT16_MAX, 0).bits);
    add("mask.frame_address", trace::Frame::of(0, UINT64_MAX).bits);
  }

  void add_threads_and_modules() {
    add("Thread.count", thread_entries().size());
    add("Thread.size", sizeof(Thread));
    MEMBER(Thread, id);
    MEMBER(Thread, tid);
    MEMBER(Thread, pid);
    MEMBER(Thread, is_running);
    MEMBER(Thread, name);
    MEMBER(Module, is_shim);
    MEMBER(Module, is_loaded);
    MEMBER(Module, bias);
    add("Module.path", offsetof(Module, path));
    add("Module.build_id", offsetof(Module, build_id));
    // The C++ libraries differ in which comes first.
    const bool is_size_first = std::bit_cast<std::array<size_t, 2>>(std::string_view(""))[0] == 0;
    add("View.data", is_size_first ? sizeof(size_t) : 0, sizeof(size_t));
    add("View.size", is_size_first ? 0 : sizeof(size_t), sizeof(size_t));
  }

  uint32_t count_ = 0;
};

#undef MEMBER

void write_legend() { LegendWriter().write(); }

void note_stop_in_legend(const trace::Finding& error) {
  LegendWriter::stop = {static_cast<uint64_t>(kernel(SYS_gettid)), trace::name(error.kind).data(),
                        error.address};
}

}  // namespace whofreed

#include "tests/gpu/stand_ins/device.h"

#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <memory_resource>
#include <mutex>
#include <utility>
#include <vector>

#include "tests/gpu/stand_ins/control.h"

namespace stand_in {
namespace {

constexpr size_t kLarge = size_t{1} << 20;
constexpr unsigned kHandles = Array | Mipmap | Physical;
constexpr unsigned kHostVisible = Managed | Pinned | Registered;
constexpr unsigned kOnDevice = Device | Ordered | kHandles;

struct Block {
  Kind kind{};
  const Context* context = nullptr;
  int device = 0;
  size_t size = 0;
  int references = 1;
  uintptr_t exported_from = 0;
};

struct Mapping {
  size_t size = 0;
  uintptr_t physical = 0;
};

struct Exported {
  uintptr_t block = 0;
  size_t size = 0;
};

char* bytes_at(uintptr_t address) { return reinterpret_cast<char*>(address); }

class Addresses {
 public:
  explicit Addresses(int protection) : protection_(protection) {}

  uintptr_t take(size_t size) {
    if (size >= kLarge) return map_pages(size);
    std::vector<uintptr_t>& idle = idle_[pitch_for(size)];
    if (idle.empty()) {
      if (small_ == 0) small_ = map_pages(kSmallBytes);
      return used_ + pitch_for(size) > kSmallBytes ? 0
                                                   : small_ + std::exchange(used_, used_ + pitch_for(size));
    }
    const uintptr_t block = idle.back();
    idle.pop_back();
    return block;
  }

  void give(uintptr_t block, size_t size) {
    if (size >= kLarge) {
      munmap(bytes_at(block), size);
    } else {
      idle_[pitch_for(size)].push_back(block);
    }
  }

  [[nodiscard]] bool owns(uintptr_t address) const { return address - small_ < used_; }

 private:
  static constexpr size_t kSmallBytes = 256 * kLarge;

  [[nodiscard]] uintptr_t map_pages(size_t size) const {
    void* pages = mmap(nullptr, size, protection_, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return pages == MAP_FAILED ? 0 : reinterpret_cast<uintptr_t>(pages);
  }

  int protection_;
  std::map<size_t, std::vector<uintptr_t>> idle_;
  uintptr_t small_ = 0;
  size_t used_ = 0;
};

struct Books {
  std::mutex lock;
  std::pmr::unsynchronized_pool_resource nodes;  // keeps malloc out of the benchmark
  std::pmr::map<uintptr_t, Block> blocks{&nodes};
  std::map<uintptr_t, Mapping> mappings;
  Addresses unreadable{PROT_NONE};
  Addresses readable{PROT_READ | PROT_WRITE};
  std::array<size_t, kDevices> used{};

  Addresses& addresses(Kind kind) { return (kind & kHostVisible) != 0 ? readable : unreadable; }
};

// Never destroyed: programs call from their own destructors.
Books& books() {
  static auto* const the_books = new Books;
  return *the_books;
}

struct Stall {
  unsigned long first = 0;
  unsigned long launches = 0;
  unsigned microseconds = 0;
};

Stall stall_from_environment() {
  Stall stall;
  if (const char* text = std::getenv("STAND_IN_STALL"); text != nullptr)
    std::sscanf(text, "%lu,%lu,%u", &stall.first, &stall.launches, &stall.microseconds);
  return stall;
}

thread_local void (*interruption)() = nullptr;
std::atomic<bool> refuse_launch;
std::atomic<bool> fault_kernel;
std::atomic<Status> sticky_status;
std::atomic<unsigned long> launches;

Status enter() {
  if (interruption != nullptr) std::exchange(interruption, nullptr)();
  return sticky_status;
}

template <typename Map>
auto containing(Map& ranges, uintptr_t address) {
  auto range = ranges.upper_bound(address);
  if (range == ranges.begin()) return ranges.end();
  --range;
  return address - range->first < range->second.size ? range : ranges.end();
}

// A handle takes up no addresses, whatever the size of its memory.
auto block_around(uintptr_t address) {
  const auto block = containing(books().blocks, address);
  return block != books().blocks.end() && (block->second.kind & kHandles) != 0 ? books().blocks.end() : block;
}

void give_back(uintptr_t start, const Block& block) {
  if ((block.kind & kOnDevice) != 0) books().used.at(block.device) -= block.size;
  if ((block.kind & kHandles) != 0) {
    std::free(bytes_at(start));
  } else if (block.kind != Registered) {
    books().addresses(block.kind).give(start, block.size);
  }
}

size_t span_of(const Rows& rows) {
  return rows.width == 0 || rows.height == 0 ? 0 : (rows.height - 1) * rows.pitch + rows.width;
}

bool is_mapped(uintptr_t start, size_t size) {
  for (uintptr_t address = start; address < start + size;) {
    const auto mapping = containing(books().mappings, address);
    if (mapping == books().mappings.end()) return false;
    address = mapping->first + mapping->second.size;
  }
  return true;
}

enum class Side { Host, Gpu, Invalid };

Side side_of(const Rows& rows) {
  const std::lock_guard guard(books().lock);
  const auto found = block_around(rows.start);
  if (found == books().blocks.end())
    return books().unreadable.owns(rows.start) || rows.start == 0 ? Side::Invalid : Side::Host;
  const auto& [start, block] = *found;
  if (block.references == 0 || rows.start + span_of(rows) > start + block.size) return Side::Invalid;
  if (block.kind == Reserved && !is_mapped(rows.start, span_of(rows))) return Side::Invalid;
  return Side::Gpu;
}

}  // namespace

Status allocate(Kind kind, const Context& context, size_t size, uintptr_t& block) {
  if (const Status status = enter(); status != Success) return status;
  if (size == 0) return InvalidValue;
  const std::lock_guard guard(books().lock);
  if ((kind & kOnDevice) != 0) {
    if (size > StandInDeviceBytes - books().used.at(context.device)) return OutOfMemory;
    books().used.at(context.device) += size;
  }
  block = (kind & kHandles) != 0 ? reinterpret_cast<uintptr_t>(std::calloc(1, 96))
                                 : books().addresses(kind).take(size);
  if (block == 0) return OutOfMemory;
  books().blocks[block] = {kind, &context, context.device, size, kind == Graph ? 0 : 1};
  return Success;
}

Status release(unsigned kinds, uintptr_t block) {
  if (const Status status = enter(); status != Success) return status;
  const std::lock_guard guard(books().lock);
  const auto found = books().blocks.find(block);
  if (found == books().blocks.end() || (found->second.kind & kinds) == 0 || found->second.references == 0)
    return kinds == Registered ? NotRegistered : InvalidValue;
  if (--found->second.references > 0 || found->second.kind == Graph) return Success;
  for (const auto& [start, mapping] : books().mappings) {
    if (mapping.physical == block) return Success;
  }
  give_back(block, found->second);
  books().blocks.erase(found);
  return Success;
}

Status find(uintptr_t address, uintptr_t& block, size_t& size) {
  const std::lock_guard guard(books().lock);
  if (const auto mapping = containing(books().mappings, address); mapping != books().mappings.end()) {
    block = mapping->first;
    size = mapping->second.size;
    return Success;
  }
  const auto found = block_around(address);
  if (found == books().blocks.end() || found->second.references == 0 || found->second.kind == Reserved)
    return NotFound;
  block = found->first;
  size = found->second.size;
  return Success;
}

void end_context(const Context& context, unsigned kinds) {
  const std::lock_guard guard(books().lock);
  sticky_status = Success;
  std::erase_if(books().blocks, [&](const auto& entry) {
    if (entry.second.context != &context || (entry.second.kind & kinds) == 0) return false;
    give_back(entry.first, entry.second);
    return true;
  });
}

Status register_host(const Context& context, uintptr_t start, size_t size) {
  if (start == 0 || size == 0) return InvalidValue;
  const std::lock_guard guard(books().lock);
  if (block_around(start) != books().blocks.end()) return AlreadyRegistered;
  books().blocks[start] = {Registered, &context, context.device, size};
  return Success;
}

Status export_block(uintptr_t block, char* handle) {
  Exported exported;
  if (find(block, exported.block, exported.size) != Success) return InvalidValue;
  std::memcpy(handle, &exported, sizeof exported);
  return Success;
}

Status open_exported(const Context& context, const char* handle, uintptr_t& block) {
  Exported exported;
  std::memcpy(&exported, handle, sizeof exported);
  if (exported.block == 0) return InvalidHandle;
  const std::lock_guard guard(books().lock);
  for (auto& [start, opened] : books().blocks) {
    if (opened.exported_from != exported.block) continue;
    ++opened.references;
    block = start;
    return Success;
  }
  block = books().unreadable.take(exported.size);
  books().blocks[block] = {Ipc, &context, context.device, exported.size, 1, exported.block};
  return Success;
}

Status map(uintptr_t start, size_t size, uintptr_t physical) {
  const std::lock_guard guard(books().lock);
  const auto reservation = block_around(start);
  if (reservation == books().blocks.end() || reservation->second.kind != Reserved ||
      start + size > reservation->first + reservation->second.size || !books().blocks.contains(physical) ||
      is_mapped(start, 1)) {
    return InvalidValue;
  }
  books().mappings[start] = {size, physical};
  return Success;
}

Status unmap(uintptr_t start, size_t size) {
  const std::lock_guard guard(books().lock);
  auto& mappings = books().mappings;
  if (!mappings.contains(start) || !is_mapped(start, size)) return InvalidValue;
  mappings.erase(mappings.find(start), mappings.lower_bound(start + size));
  std::erase_if(books().blocks, [&](const auto& entry) {
    if (entry.second.kind != Physical || entry.second.references > 0) return false;
    for (const auto& [other, mapping] : mappings) {
      if (mapping.physical == entry.first) return false;
    }
    give_back(entry.first, entry.second);
    return true;
  });
  return Success;
}

Status retain_mapped(uintptr_t address, uintptr_t& physical) {
  const std::lock_guard guard(books().lock);
  const auto mapping = containing(books().mappings, address);
  if (mapping == books().mappings.end()) return InvalidValue;
  physical = mapping->second.physical;
  ++books().blocks.at(physical).references;
  return Success;
}

Status revive(uintptr_t block) {
  const std::lock_guard guard(books().lock);
  return std::exchange(books().blocks.at(block).references, 1) == 0 ? Success : InvalidValue;
}

Status copy(const Rows& to, const Rows& from) {
  if (const Status status = enter(); status != Success || span_of(to) == 0) return status;
  const Side target = side_of(to);
  const Side source = side_of(from);
  if (target == Side::Invalid || source == Side::Invalid) return InvalidValue;
  const char content = source == Side::Host ? *bytes_at(from.start) : '\x5a';
  for (size_t row = 0; target == Side::Host && row < to.height; ++row)
    std::memset(bytes_at(to.start + row * to.pitch), content, to.width);
  return Success;
}

Status fill(const Rows& rows) {
  if (const Status status = enter(); status != Success || span_of(rows) == 0) return status;
  return side_of(rows) == Side::Gpu ? Success : InvalidValue;
}

Status launch(bool has_code) {
  static const Stall stall = stall_from_environment();
  if (const Status status = enter(); status != Success) return status;
  if (!has_code || (refuse_launch && refuse_launch.exchange(false))) return NoCodeForDevice;
  if (stall.launches != 0 && launches++ - stall.first < stall.launches) usleep(stall.microseconds);
  if (fault_kernel && fault_kernel.exchange(false)) sticky_status = IllegalAddress;
  return Success;
}

Status wait() { return enter(); }

}  // namespace stand_in

void stand_in_interrupt_next_call(void (*action)()) { stand_in::interruption = action; }
void stand_in_refuse_next_launch() { stand_in::refuse_launch = true; }
void stand_in_fault_next_kernel() { stand_in::fault_kernel = true; }

void* stand_in_unseen_block(size_t size) {
  static const stand_in::Context context;
  uintptr_t block = 0;
  allocate(stand_in::Device, context, size, block);
  return stand_in::bytes_at(block);
}

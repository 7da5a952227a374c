#include "shim/leaks/address_space.h"

#include "shim/base/mappings.h"
#include "shim/base/proc_files.h"

namespace whofreed::leaks {
namespace {

// Without the kernel's query, each terabyte takes seconds.
constexpr size_t kLongestProtectedArea = size_t{1} << 30;
constexpr size_t kMostListedBytes = size_t{4} << 40;

// Reading a device's memory may be slow, or change its state.
bool is_device(std::string_view name) {
  if (name.starts_with("/dev/"))
    return name != "/dev/zero" && !name.starts_with("/dev/shm/") && !name.starts_with("/dev/hugepages/");
  return name.starts_with("/sys/") || name.starts_with("/dmabuf") || name.starts_with("[v") ||
         (name.starts_with("anon_inode:") && name != "anon_inode:[io_uring]");
}

bool may_hold_pointers(const MapsLine& line) {
  if (is_device(line.name)) return false;
  if (line.is_writable) return true;
  // The program may have written to its own memory, and then protected it.
  return !line.is_shared && (!line.name.starts_with('/') || line.name == "/dev/zero");
}

}  // namespace

AddressSpace::AddressSpace() : memory_("/proc/thread-self/mem", O_RDONLY) {
  size_t bytes = 0;
  is_listed_ = for_each_line(kMapsFile, [&](std::string_view text) {
    const MapsLine line = MapsLine::parse(text);
    if (line.name == "[stack]") first_stack_ = line;
    if (line.name == "[heap]")
      break_area_ = {break_area_.is_empty() ? line.start : break_area_.start, line.end};
    const bool is_reservation = !line.is_readable && line.size() > kLongestProtectedArea;
    if (may_hold_pointers(line) && (touched_.is_exact() || !is_reservation)) {
      areas_.push_back({line, line.is_readable, line.is_shared});
      bytes += line.size();
    }
    return true;
  });
  is_listed_ &= touched_.is_exact() || bytes <= kMostListedBytes;
}

const Area* AddressSpace::first_ending_after(uintptr_t address) const {
  return std::partition_point(areas_.begin(), areas_.end(),
                              [&](const Area& area) { return area.end <= address; });
}

Area AddressSpace::area_at(uintptr_t address) const {
  const Area* area = first_ending_after(address);
  return area != areas_.end() && area->contains(address) ? *area : Area{};
}

Words AddressSpace::copy_next_page(AddressRange& range) {
  const AddressRange page = range.within({0, round_up(range.start + 1, kPageSize)});
  range.start = page.end;
  // A protected page that only the file could show.
  is_listed_ &= memory_.is_open();
  const long bytes = kernel(SYS_pread64, memory_.descriptor(), copy_.data(), page.size(), page.start);
  return Words(copy_).first(std::max(bytes, 0L) / sizeof(uintptr_t));
}

}  // namespace whofreed::leaks

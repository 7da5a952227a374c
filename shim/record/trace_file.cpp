#include "shim/record/trace_file.h"

#include <linux/magic.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/vfs.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <utility>

#include "shim/base/kernel.h"
#include "shim/base/mappings.h"
#include "shim/base/memory.h"
#include "shim/process/settings.h"
#include "shim/record/folder.h"

namespace whofreed {

constinit std::atomic<std::byte*> trace_bytes;
constinit std::atomic<trace::Ref> first_kept_record{sizeof(trace::Header)};

namespace {

constexpr size_t kHeadroom = size_t{16} << 10;  // for the errors that come when the file cannot grow
constexpr size_t kLargestStep = size_t{1} << 20;
constexpr size_t kFirstWindow = size_t{4} << 20;
// Every flush rewrites this much, where the counters of the process and its first threads are.
constexpr size_t kAlwaysFlushed = size_t{64} << 10;

// Each maps the file from its start, whether or not it is that long yet, and is 4 times the one before.
// Earlier ones stay, for whoever points into them.
using Windows = std::array<std::span<std::byte>, 4>;
static_assert(kFirstWindow << 2 * (Windows().size() - 1) >= trace::kMaxFileSize);

struct State {
  Path path;
  ino_t inode;
  Windows windows;
  Windows inherited;
  std::span<std::byte> buffer;
  bool is_mapped;
  size_t used;      // others can change the file's header
  size_t capacity;  // safe to touch
  size_t flushed;
  bool is_urgent;
};

constinit State state{};

trace::Header& header() { return record_at<trace::Header>(0); }

ino_t inode_of(const File& file) {
  struct stat status {};
  kernel(SYS_fstat, file.descriptor(), &status);
  return status.st_ino;
}

bool is_ours(const File& file) { return file.is_open() && inode_of(file) == state.inode; }

// Writing past this would raise SIGXFSZ.
size_t size_limit() { return std::min<size_t>(trace::kMaxFileSize, resource_limit(RLIMIT_FSIZE)); }

std::byte* map_window(const File& file, size_t size, const std::byte* place = nullptr) {
  void* bytes = map_memory(size, PROT_READ | PROT_WRITE, MAP_SHARED, file.descriptor(), 0, address_of(place));
  // Without this, the first store reads ahead through the whole file.
  if (bytes != nullptr) kernel(SYS_madvise, bytes, size, MADV_RANDOM);
  return static_cast<std::byte*>(bytes);
}

void unmap(std::span<std::byte> pages) {
  if (!pages.empty()) unmap_pages(pages.data(), pages.size());
}

bool set_aside(const File& file, size_t size) {
  return kernel(SYS_fallocate, file.descriptor(), 0, 0, size) == 0;
}

bool extend(const File& file, size_t size) {
  size = std::min(size, size_limit());
  if (size < kPageSize || size <= state.capacity || !set_aside(file, size)) return false;
  size_t index = 0;
  while (kFirstWindow << 2 * index < size) ++index;
  if (const size_t length = kFirstWindow << 2 * index; state.windows[index].empty()) {
    std::byte* bytes = map_window(file, length);
    if (bytes == nullptr) return false;
    state.windows[index] = {bytes, length};
    trace_bytes = bytes;
  }
  state.capacity = size;
  return true;
}

void write_header() { header() = {.buffered = state.is_mapped ? 0U : 1U, .used = state.used}; }

// Offsets must stay as they are, so one record of no type takes the place of all that are lost.
void go_on_without_file() {
  for (const std::span<std::byte> window : state.windows) {
    if (window.empty()) continue;
    // Shared like the file, so that it counts against no limit that the file did not.
    map_memory(window.size(), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0,
               address_of(window.data()));
    state.capacity = window.size();
  }
  state.is_mapped = false;
  state.inode = 0;
  write_header();
  record_at<trace::Record>(sizeof(trace::Header)).size = state.used - sizeof(trace::Header);
  first_kept_record = state.used;
}

void keep_room(size_t bytes) {
  const size_t needed = state.used + bytes;
  if (needed <= state.capacity || !state.is_mapped || check_for_truncation()) return;
  const File file(state.path.c_str(), O_RDWR | O_NOFOLLOW);
  if (is_ours(file))
    extend(file,
           round_up(std::max(needed, state.capacity + std::min(state.capacity, kLargestStep)), kPageSize));
}

bool write_range(const File& file, size_t from, size_t to) {
  const size_t allowed = std::min(to, size_limit());
  while (from < allowed) {
    const long written = kernel(SYS_pwrite64, file.descriptor(), trace_bytes + from, allowed - from, from);
    if (written <= 0) break;
    from += written;
  }
  return from >= to;
}

bool is_missing() {
  struct stat status {};
  const long result = kernel(SYS_newfstatat, AT_FDCWD, state.path.c_str(), &status, AT_SYMLINK_NOFOLLOW);
  if (result == 0 && status.st_ino == state.inode) return false;
  if (!state.is_mapped) return true;
  // It may only be out of sight, after a chroot or the loss of a privilege.
  const std::optional mapping = mapping_at(address_of(trace_bytes));
  return mapping && mapping->is_deleted;
}

// What other threads count meanwhile may be lost.
bool move_windows_to(const File& file) {
  if (!writes_in_place(file) || state.capacity > size_limit() || !set_aside(file, state.capacity) ||
      !write_range(file, 0, state.used))
    return false;
  return std::all_of(state.windows.begin(), state.windows.end(), [&](std::span<std::byte> window) {
    return window.empty() || map_window(file, window.size(), window.data()) != nullptr;
  });
}

}  // namespace

std::string_view trace_path() { return state.path.view(); }

std::string_view trace_folder() { return {state.path.c_str(), trace_path().rfind('/')}; }

bool writes_in_place(const File& file) {
  struct statfs system {};
  kernel(SYS_fstatfs, file.descriptor(), &system);
  const auto type = system.f_type;
  return type == EXT4_SUPER_MAGIC || type == XFS_SUPER_MAGIC || type == TMPFS_MAGIC ||
         type == OVERLAYFS_SUPER_MAGIC;
}

void open_trace() {
  unmap(std::exchange(state.buffer, {}));
  if (!state.windows.front().empty()) state.inherited = std::exchange(state.windows, {});
  state.capacity = state.flushed = 0;
  first_kept_record = state.used = sizeof(trace::Header);
  const File file(create_own_trace_file(state.path));
  state.inode = inode_of(file);
  state.is_mapped = writes_in_place(file) && extend(file, kFirstTraceSize);
  if (!state.is_mapped) {
    state.capacity = is_address_space_limited() ? kFirstWindow : trace::kMaxFileSize;
    trace_bytes = static_cast<std::byte*>(map_pages(state.capacity));
    if (trace_bytes != nullptr) state.buffer = {trace_bytes.load(), state.capacity};
  }
  if (trace_bytes != nullptr) write_header();
}

void unmap_inherited_trace() {
  for (const std::span<std::byte> window : std::exchange(state.inherited, {})) unmap(window);
}

bool is_trace_mapped() { return state.is_mapped; }

bool check_for_truncation() {
  // It may have been filled again.
  if (state.is_mapped &&
      (!is_readable(address_of(trace_bytes) + state.capacity - 1) || header().magic != trace::kMagic))
    go_on_without_file();
  return !is_kept(sizeof(trace::Header));
}

bool take_fault_as_truncation(uintptr_t address) {
  const bool is_inside = std::any_of(
      state.windows.begin(), state.windows.end(),
      [&](std::span<std::byte> window) { return address - address_of(window.data()) < window.size(); });
  if (is_inside && state.is_mapped) go_on_without_file();
  return is_inside;
}

bool restore_trace() {
  if (trace_bytes == nullptr) return false;
  check_for_truncation();
  if (!is_missing()) return true;
  kernel(SYS_mkdirat, AT_FDCWD, destination.folder.c_str(), S_IRWXU);
  Path path;
  const File file(create_own_trace_file(path));
  if (!file.is_open() || (state.is_mapped && !move_windows_to(file))) {
    if (file.is_open()) kernel(SYS_unlinkat, AT_FDCWD, path.c_str(), 0);
    return false;
  }
  state.path = path;
  state.inode = inode_of(file);
  state.flushed = 0;
  return true;
}

Urgency::Urgency(bool is_urgent) { state.is_urgent = is_urgent; }

Urgency::~Urgency() { state.is_urgent = false; }

trace::Ref append_record(std::span<const std::byte> fixed, trace::Type type,
                         std::span<const std::byte> trailing) {
  if (trace_bytes == nullptr) return 0;
  const size_t size = trace::padded(fixed.size() + trailing.size());
  keep_room(size + kHeadroom);
  const auto ref = static_cast<trace::Ref>(state.used);
  const size_t kept = state.is_urgent || state.capacity < kFirstTraceSize ? 0 : kHeadroom;
  if (ref + size + kept > state.capacity) {
    ++header().lost_records;
    return 0;
  }
  // Again, if a truncation has taken the first part.
  for (trace::Ref first_kept = 0; std::exchange(first_kept, first_kept_record) != first_kept_record;) {
    std::copy(trailing.begin(), trailing.end(), std::copy(fixed.begin(), fixed.end(), trace_bytes + ref));
    record_at<trace::Record>(ref) = {static_cast<uint32_t>(size), type};
  }
  // Last, so that a kill or a reader never finds half a record.
  std::atomic_ref(header().used).store(state.used = ref + size, std::memory_order_release);
  return ref;
}

void reserve_trace() {
  if (trace_bytes != nullptr) keep_room(kLargestStep);
}

bool flush_trace(Flush what) {
  if (trace_bytes == nullptr) return false;
  if (state.is_mapped) return true;
  const File file(state.path.c_str(), O_WRONLY | O_NOFOLLOW);
  if (!is_ours(file)) return false;
  const size_t old_part = what == Flush::Everything ? state.flushed : std::min(state.flushed, kAlwaysFlushed);
  const bool complete = write_range(file, state.flushed, state.used);
  if (complete) state.flushed = state.used;
  return write_range(file, 0, old_part) && complete;
}

}  // namespace whofreed

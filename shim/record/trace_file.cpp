#include "shim/record/trace_file.h"

#include <linux/magic.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/vfs.h>

#include <algorithm>
#include <atomic>

#include "shim/base/fork_page.h"
#include "shim/base/kernel.h"
#include "shim/base/memory.h"
#include "shim/process/settings.h"

namespace whofreed {

constinit std::atomic<std::byte*> trace_bytes;

namespace {

constexpr size_t kFirstSize = size_t{32} << 10;
constexpr size_t kHeadroom = size_t{16} << 10;  // for the errors that come when the file cannot grow
constexpr size_t kLargestStep = size_t{1} << 20;
constexpr size_t kFirstWindow = size_t{4} << 20;
// Every flush rewrites this much, where the counters of the process and its first threads are.
constexpr size_t kAlwaysFlushed = size_t{64} << 10;

struct State {
  Path path;
  ino_t inode;
  size_t window;    // mapped, whether or not the file is that long yet
  size_t capacity;  // safe to touch
  size_t flushed;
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

bool extend(const File& file, size_t size) {
  size = std::min(size, size_limit());
  if (size < kPageSize || size <= state.capacity || kernel(SYS_fallocate, file.descriptor(), 0, 0, size) != 0)
    return false;
  if (size > state.window) {
    // The earlier window stays, and shows the same bytes to whoever points into it.
    const size_t window = std::max(4 * state.window, kFirstWindow);
    void* bytes = map_memory(window, PROT_READ | PROT_WRITE, MAP_SHARED, file.descriptor());
    if (bytes == nullptr) return false;
    // Without this, the first store reads ahead through the whole file.
    kernel(SYS_madvise, bytes, window, MADV_RANDOM);
    trace_bytes = static_cast<std::byte*>(bytes);
    state.window = window;
  }
  state.capacity = size;
  return true;
}

void keep_room(size_t bytes) {
  const size_t needed = header().used + bytes;
  if (needed <= state.capacity || header().buffered != 0) return;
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

}  // namespace

std::string_view trace_path() { return state.path.view(); }

bool writes_in_place(const File& file) {
  struct statfs system {};
  kernel(SYS_fstatfs, file.descriptor(), &system);
  const auto type = system.f_type;
  return type == EXT4_SUPER_MAGIC || type == XFS_SUPER_MAGIC || type == TMPFS_MAGIC ||
         type == OVERLAYFS_SUPER_MAGIC;
}

void open_trace() {
  if (trace_bytes != nullptr) unmap_pages(trace_bytes, state.window);
  trace_bytes = nullptr;
  state.window = state.capacity = state.flushed = 0;
  const File file(create_trace_file(destination, fork_page.pid, state.path));
  state.inode = inode_of(file);
  const bool buffered = !writes_in_place(file) || !extend(file, kFirstSize);
  if (buffered) {
    state.capacity = state.window = is_address_space_limited() ? kFirstWindow : trace::kMaxFileSize;
    trace_bytes = static_cast<std::byte*>(map_pages(state.window));
  }
  if (trace_bytes != nullptr) header() = {.buffered = buffered ? 1U : 0U, .used = sizeof(trace::Header)};
}

trace::Ref append_record(std::span<const std::byte> fixed, trace::Type type,
                         std::span<const std::byte> trailing) {
  if (trace_bytes == nullptr) return 0;
  const size_t size = trace::padded(fixed.size() + trailing.size());
  keep_room(size + kHeadroom);
  const auto ref = static_cast<trace::Ref>(header().used);
  if (ref + size > state.capacity) {
    ++header().lost_records;
    return 0;
  }
  std::copy(trailing.begin(), trailing.end(), std::copy(fixed.begin(), fixed.end(), trace_bytes + ref));
  record_at<trace::Record>(ref) = {static_cast<uint32_t>(size), type};
  // Last, so that a kill or a reader never finds half a record.
  std::atomic_ref(header().used).store(ref + size, std::memory_order_release);
  return ref;
}

void reserve_trace() {
  if (trace_bytes != nullptr) keep_room(kLargestStep);
}

bool flush_trace(Flush what) {
  if (trace_bytes == nullptr) return false;
  if (header().buffered == 0) return true;
  const File file(state.path.c_str(), O_WRONLY | O_NOFOLLOW);
  if (!is_ours(file)) return false;
  const size_t old_part = what == Flush::Everything ? state.flushed : std::min(state.flushed, kAlwaysFlushed);
  const bool complete = write_range(file, state.flushed, header().used);
  if (complete) state.flushed = header().used;
  return write_range(file, 0, old_part) && complete;
}

}  // namespace whofreed

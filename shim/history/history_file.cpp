#include "shim/history/history_file.h"

#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/vfs.h>

#include <algorithm>
#include <utility>

#include "common/elf/paths.h"
#include "common/history_format.h"
#include "shim/base/memory.h"
#include "shim/process/settings.h"
#include "shim/record/catalog.h"
#include "shim/record/process_record.h"
#include "shim/record/trace_file.h"

namespace whofreed::history {
namespace {

constexpr uint64_t kShortestChunk = uint64_t{16} << 10;
constexpr uint64_t kChunksInLimit = 64;
// Left on the disk for the program and for the trace's findings; on a small disk, a twentieth of it.
constexpr uint64_t kSpareSpace = uint64_t{256} << 20;
constexpr rlim_t kHighDescriptor = 1000;

// The places of finished chunks, oldest first.
struct Finished {
  uint64_t* offsets;  // null without a limit
  uint64_t capacity;  // all the chunks that the limit allows
  uint64_t taken;
  uint64_t given;
};

struct FileState {
  Path path;
  dev_t device;
  ino_t inode;
  int held;  // a descriptor, or 0
  bool can_map;
  uint64_t end;
  Finished finished;
};

constinit FileState file_state{};

uint64_t size_limit() { return std::min(options.history_limit, kMaxFileSize); }

// The program may have closed the descriptor and got its number again, or replaced the file.
bool is_the_file(long descriptor) {
  struct stat status {};
  return kernel(SYS_fstat, descriptor, &status) == 0 && status.st_dev == file_state.device &&
         status.st_ino == file_state.inode;
}

int open_file() {
  for (const bool by_name : {true, false}) {
    if (!by_name && file_state.held == 0) break;
    const long descriptor = by_name ? kernel(SYS_openat, AT_FDCWD, file_state.path.c_str(),
                                             O_RDWR | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC)
                                    : kernel(SYS_fcntl, file_state.held, F_DUPFD_CLOEXEC, 0);
    if (descriptor < 0) continue;
    if (is_the_file(descriptor)) return static_cast<int>(descriptor);
    kernel(SYS_close, descriptor);
  }
  return -1;
}

bool can_spare(const File& file, uint64_t bytes) {
  struct statfs disk {};
  if (kernel(SYS_fstatfs, file.descriptor(), &disk) != 0 || disk.f_blocks == 0) return true;
  const auto unit = static_cast<uint64_t>(disk.f_bsize);
  return disk.f_bavail * unit >= bytes + std::min(kSpareSpace, disk.f_blocks * unit / 20);
}

bool prepare_reuse() {
  Finished& finished = file_state.finished;
  if (finished.offsets != nullptr) unmap_pages(finished.offsets, finished.capacity * sizeof(uint64_t));
  finished = {};
  if (size_limit() == 0) return true;
  finished.capacity = (size_limit() - kPage) / chunk_length(0);
  finished.offsets = static_cast<uint64_t*>(map_pages(finished.capacity * sizeof(uint64_t)));
  return finished.offsets != nullptr;
}

}  // namespace

bool create_file(uint64_t epoch) {
  if (file_state.held != 0 && is_the_file(file_state.held)) kernel(SYS_close, file_state.held);
  file_state.held = 0;
  std::string_view name = trace_path();
  name.remove_suffix(trace::kFileSuffix.size());
  file_state.path.clear();
  file_state.path << name << kFileSuffix;
  const File file(file_state.path.c_str(), O_RDWR | O_CREAT | O_EXCL);
  struct stat status {};
  if (kernel(SYS_fstat, file.descriptor(), &status) != 0) return false;
  file_state.device = status.st_dev;
  file_state.inode = status.st_ino;
  file_state.can_map = writes_in_place(file);
  file_state.end = kPage;
  const Header header{.pid = process_record().pid,
                      .started_at = process_record().started_at,
                      .epoch = epoch,
                      .limit = size_limit()};
  if (!prepare_reuse() || !OpenFile().write(0, std::as_bytes(std::span(&header, 1)))) return false;
  const trace::Ref text = write_text(elf::file_name_of(file_state.path.view()));
  process_record().history = text;
  return true;
}

void hold_file() {
  if (file_state.held != 0 || kernel(SYS_geteuid) != 0) return;
  const File file(open_file());
  // Out of the way of the numbers that the program expects.
  const rlim_t lowest = std::min(kHighDescriptor, resource_limit(RLIMIT_NOFILE) * 3 / 4);
  file_state.held =
      static_cast<int>(std::max(kernel(SYS_fcntl, file.descriptor(), F_DUPFD_CLOEXEC, lowest), 0L));
}

uint32_t writer_limit() {
  return size_limit() == 0 ? kMaxWriters : std::min<uint64_t>(kMaxWriters, file_state.finished.capacity / 2);
}

uint32_t chunk_length(uint64_t written) {
  // The unused rest of a writer's last chunk stays a small part of the file.
  const uint64_t wanted = size_limit() != 0 ? size_limit() / kChunksInLimit : written / 4;
  return static_cast<uint32_t>(std::clamp(round_down(wanted, kPage), kShortestChunk, uint64_t{kMaxChunk}));
}

void give_up_room(uint64_t offset) {
  Finished& finished = file_state.finished;
  if (finished.offsets != nullptr) finished.offsets[finished.given++ % finished.capacity] = offset;
}

OpenFile::OpenFile() : file_(open_file()) {}

uint64_t OpenFile::take_room(uint32_t length) const {
  if (!is_open()) return 0;
  const uint64_t end = file_state.end + length;
  // Going past the resource limit would raise SIGXFSZ.
  if (end <= (size_limit() != 0 ? size_limit() : kMaxFileSize) && end <= resource_limit(RLIMIT_FSIZE) &&
      can_spare(file_, length)) {
    const long result =
        file_state.can_map ? kernel(SYS_fallocate, file_.descriptor(), 0, file_state.end, length) : 0;
    if (result == -EOPNOTSUPP) file_state.can_map = false;
    if (result == 0 || !file_state.can_map) return std::exchange(file_state.end, end);
  }
  Finished& finished = file_state.finished;
  return finished.taken < finished.given ? finished.offsets[finished.taken++ % finished.capacity] : 0;
}

void* OpenFile::map(uint64_t offset, uint32_t length) const {
  if (!file_state.can_map || offset == 0) return nullptr;
  return map_memory(length, PROT_READ | PROT_WRITE, MAP_SHARED, file_.descriptor(), offset);
}

bool OpenFile::write(uint64_t offset, std::span<const std::byte> bytes) const {
  if (offset + bytes.size() > resource_limit(RLIMIT_FSIZE)) return false;
  while (!bytes.empty()) {
    const long written = kernel(SYS_pwrite64, file_.descriptor(), bytes.data(), bytes.size(), offset);
    if (written <= 0) return false;
    bytes = bytes.subspan(written);
    offset += written;
  }
  return true;
}

}  // namespace whofreed::history

#include "analyzer/regular_file.h"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

namespace whofreed::report {
namespace {

[[noreturn]] void fail() { throw std::system_error(errno, std::generic_category(), "cannot be read"); }

// The kernel makes these files up as they are read, and calls them regular.
bool is_made_up(const std::filesystem::path& path) {
  struct statfs system {};
  return statfs(path.c_str(), &system) == 0 &&
         (system.f_type == PROC_SUPER_MAGIC || system.f_type == SYSFS_MAGIC ||
          system.f_type == DEBUGFS_MAGIC || system.f_type == TRACEFS_MAGIC);
}

}  // namespace

RegularFile::RegularFile(const std::filesystem::path& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) fail();
  if (!S_ISREG(status.st_mode) || is_made_up(path)) throw std::runtime_error("is not a regular file");
  descriptor_ = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (descriptor_ < 0) fail();
  size_ = static_cast<uint64_t>(status.st_size);
  modified_at_ = static_cast<uint64_t>(status.st_mtim.tv_sec) * 1'000'000'000 +
                 static_cast<uint64_t>(status.st_mtim.tv_nsec);
}

RegularFile::~RegularFile() {
  if (descriptor_ >= 0) close(descriptor_);
}

std::string RegularFile::read(uint64_t limit) const {
  // The size is asked for anew, since a running process may have added to the file.
  const off_t end = lseek(descriptor_, 0, SEEK_END);
  if (end < 0) fail();
  std::string bytes(std::min(limit, static_cast<uint64_t>(end)), '\0');
  bytes.resize(read(0, bytes));
  return bytes;
}

size_t RegularFile::read(uint64_t offset, std::span<char> into) const {
  size_t done = 0;
  while (done < into.size()) {
    const ssize_t got =
        pread(descriptor_, &into[done], into.size() - done, static_cast<off_t>(offset + done));
    if (got < 0) fail();
    if (got == 0) break;
    done += static_cast<size_t>(got);
  }
  return done;
}

}  // namespace whofreed::report

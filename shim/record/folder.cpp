#include "shim/record/folder.h"

#include <sys/stat.h>
#include <sys/vfs.h>

#include "shim/base/fork_page.h"
#include "shim/base/kernel.h"
#include "shim/process/settings.h"
#include "shim/record/trace_file.h"

namespace whofreed {
namespace {

bool is_denial(long error) { return error == EACCES || error == EROFS; }

bool has_room_for_a_trace(const char* folder) {
  struct statfs disk {};
  if (kernel(SYS_statfs, folder, &disk) != 0) return false;
  const uint64_t free_blocks = kernel(SYS_geteuid) == 0 ? disk.f_bfree : disk.f_bavail;
  return disk.f_blocks == 0 || free_blocks * disk.f_bsize >= kFirstTraceSize;
}

}  // namespace

int create_own_trace_file(Path& path) {
  const int file = create_trace_file(destination.folder.view(), fork_page.pid, path);
  if (file >= 0 || !is_denial(errno)) return file;
  const auto user = static_cast<uid_t>(kernel(SYS_geteuid));
  const SparePath spare = spare_folder(destination.launch.view(), user);
  kernel(SYS_mkdirat, AT_FDCWD, spare.c_str(), S_IRWXU);
  return is_private_folder(spare.c_str(), user) ? create_trace_file(spare.view(), fork_page.pid, path) : -1;
}

std::optional<trace::Gap> gap_of_new_program() {
  const long error = -kernel(SYS_faccessat, AT_FDCWD, destination.folder.c_str(), W_OK);
  const bool is_denied = is_denial(error);
  // A network file system may be slow to tell its room.
  const bool is_local = is_denied || is_trace_mapped();
  if ((error != 0 && !is_denied) ||
      (is_local && !has_room_for_a_trace(is_denied ? kSpareFolders.data() : destination.folder.c_str())))
    return trace::kProgramUnrecorded;
  return is_denied ? std::optional(trace::kChildInSpareFolder) : std::nullopt;
}

}  // namespace whofreed

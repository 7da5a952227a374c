#include "shim/record/folder.h"

#include <sys/stat.h>
#include <sys/vfs.h>

#include "shim/base/fork_page.h"
#include "shim/base/kernel.h"
#include "shim/process/settings.h"
#include "shim/record/process_record.h"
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

// Empty if it cannot be used. A process that can become another user again must not give this one its
// evidence.
SparePath make_spare_folder() {
  uid_t real = 0;
  uid_t effective = 0;
  uid_t saved = 0;
  kernel(SYS_getresuid, &real, &effective, &saved);
  if (real != effective || saved != effective) return {};
  const SparePath spare = spare_folder(destination.launch.view(), real);
  kernel(SYS_mkdirat, AT_FDCWD, spare.c_str(), S_IRWXU);
  const bool is_usable = is_private_folder(spare.c_str(), real) &&
                         kernel(SYS_faccessat, AT_FDCWD, spare.c_str(), W_OK | X_OK) == 0;
  return is_usable ? spare : SparePath();
}

}  // namespace

int create_own_trace_file(Path& path) {
  const int file = create_trace_file(destination.folder.view(), fork_page.pid, path);
  if (file >= 0 || !is_denial(errno)) return file;
  const SparePath spare = make_spare_folder();
  return !spare.empty() ? create_trace_file(spare.view(), fork_page.pid, path) : -1;
}

void foresee_new_program(const char* library) {
  const long error = -kernel(SYS_faccessat, AT_FDCWD, destination.folder.c_str(), W_OK);
  // A network file system may be slow to tell its room.
  if (error == 0 && (!is_trace_mapped() || has_room_for_a_trace(destination.folder.c_str()))) return;
  const bool can_load = library == nullptr || kernel(SYS_faccessat, AT_FDCWD, library, R_OK) == 0;
  if (is_denial(error) && can_load && has_room_for_a_trace(kSpareFolders.data()) &&
      !make_spare_folder().empty())
    return note_child_in_spare_folder();
  note_loss(trace::kProgramUnrecorded);
}

}  // namespace whofreed

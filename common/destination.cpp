#include "common/destination.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <cerrno>
#include <clocale>
#include <cstdlib>
#include <cstring>
#include <ctime>

#include "common/environment.h"
#include "common/trace_format.h"

namespace whofreed {
namespace {

constexpr size_t kRoomForFileName = 128;

// Keeps a name within one path component.
void append_component(Path& path, std::string_view name) {
  for (const char letter : name) path << (letter == '/' ? '_' : letter);
}

Message expand_output(std::string_view pattern, Path& path) {
  for (std::string_view rest = pattern; !rest.empty();) {
    const size_t close = rest.find('}');
    size_t taken = 1;
    if (rest.starts_with("%q{") && close != std::string_view::npos) {
      const FixedText<256> name(std::string_view(rest.data() + 3, close - 3));
      const char* value = getenv(name.c_str());
      if (value == nullptr) return Message("the output folder needs ", name.view(), ", which is not set");
      path << value;
      taken = close + 1;
    } else if (rest.starts_with("%%")) {
      path << '%';
      taken = 2;
    } else if (rest.starts_with('%')) {
      return Message("in the output folder '", pattern, "', % must start %q{VAR} or be written %%");
    } else {
      path << rest.front();
    }
    rest.remove_prefix(taken);
  }
  return {};
}

Message name_folder(const Options& options, Destination& destination) {
  Path given;
  if (options.output.empty()) {
    append_component(given << "whofreed.", destination.run.view());
  } else if (Message problem = expand_output(options.output, given); !problem.empty()) {
    return problem;
  }
  if (!given.view().starts_with('/')) {
    std::array<char, PATH_MAX> current{};
    if (syscall(SYS_getcwd, current.data(), current.size()) < 0) {
      return Message("cannot name the current folder: ", describe_errno(errno),
                     "; give an absolute output folder");
    }
    destination.folder << current.data() << (current[1] != '\0' ? "/" : "");
  }
  destination.folder << given.view();
  if (destination.folder.view().size() + kRoomForFileName > PATH_MAX)
    return Message("the output path is too long");
  return {};
}

// Returns 0 or an errno.
int make_folders(const Path& folder) {
  const std::string_view path = folder.view();
  const Path inside(path, "/.");  // fails for a plain file
  const auto writable = [&] { return access(inside.c_str(), W_OK | X_OK) == 0; };
  if (writable()) return 0;
  for (size_t end = 1; end <= path.size(); ++end) {
    if (end < path.size() && path[end] != '/') continue;
    if (mkdir(Path(std::string_view(path.data(), end)).c_str(), S_IRWXU) != 0 && errno != EEXIST)
      return errno;
  }
  return writable() ? 0 : errno;
}

Message settle_folder(const Options& options, Destination& destination, Folder folder) {
  destination.folder.clear();
  if (Message problem = name_folder(options, destination); !problem.empty()) return problem;
  if (const int error = folder == Folder::Make ? make_folders(destination.folder) : 0; error != 0) {
    return Message("cannot write to the output folder ", destination.folder.view(), ": ",
                   describe_errno(error));
  }
  return {};
}

}  // namespace

Message prepare_destination(const Options& options, Destination& destination, Folder folder) {
  if (options.launch.empty()) {
    destination.launch << wall_clock() << '-' << getpid();
  } else {
    destination.launch << options.launch;
  }
  const Job job = options.run.empty() ? find_job() : Job{RunId(options.run)};
  destination.run = job.name.empty() ? name_run_after_process() : job.name;
  for (unsigned namesakes = 1;; destination.run = RunId(job.name.view(), '-', ++namesakes)) {
    const Message problem = settle_folder(options, destination, folder);
    if (!problem.empty() || job.starter == 0 || folder == Folder::Name ||
        claim_run(job, destination.run.view(), destination.folder.view()))
      return problem;
  }
}

void export_destination(const Destination& destination, int (*set)(const char*, const char*, int)) {
  static constinit Path pattern;  // the stack may be small
  pattern.clear();
  for (const char letter : destination.folder.view()) pattern << letter << (letter == '%' ? "%" : "");
  set(kOutputVariable, pattern.c_str(), 1);
  set(kRunVariable, destination.run.c_str(), 1);
  set(kLaunchVariable, destination.launch.c_str(), 1);
}

SparePath spare_folder(std::string_view launch, uid_t user) {
  return SparePath(kSpareFolders, "/whofreed-", user, '-',
                   digest(launch, digest(FixedText<16>(user).view())));
}

bool is_private_folder(const char* path, uid_t user) {
  struct stat found {};
  return syscall(SYS_newfstatat, AT_FDCWD, path, &found, AT_SYMLINK_NOFOLLOW) == 0 &&
         S_ISDIR(found.st_mode) && found.st_uid == user && (found.st_mode & (S_IRWXG | S_IRWXO)) == 0;
}

int create_trace_file(std::string_view folder, int pid, Path& path) {
  for (unsigned image = 1;; ++image) {
    path.clear();
    append_component(path << folder << '/', host_name().view());
    path << '.' << pid << '.' << image << trace::kFileSuffix;
    // A raw call, since open is a cancellation point and this may run inside malloc.
    const long file =
        syscall(SYS_openat, AT_FDCWD, path.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (file >= 0 || errno != EEXIST) return static_cast<int>(file);
  }
}

FixedText<72> host_name() {
  utsname system{};
  uname(&system);
  return FixedText<72>(system.nodename);
}

uint64_t wall_clock() {
  timespec now{};
  clock_gettime(CLOCK_REALTIME, &now);
  return static_cast<uint64_t>(now.tv_sec) * 1'000'000'000 + static_cast<uint64_t>(now.tv_nsec);
}

std::string_view describe_errno(int error) {
  // glibc returns a static object for "C".
  return strerror_l(error, newlocale(LC_ALL_MASK, "C", nullptr));
}

}  // namespace whofreed

// Names a run and finds its folder, the same way for the command and for a preloaded shim. Nothing here
// allocates.
#pragma once

#include <sys/types.h>

#include <cstdlib>

#include "common/fixed_text.h"
#include "common/job.h"
#include "common/options.h"
#include "common/process_status.h"

namespace whofreed {

struct Destination {
  RunId run;
  FixedText<160> launch;
  Path folder;  // absolute, so that it survives chdir
};

enum class Folder { Name, Make };

// Fills in `destination`, and may make its folder, for the owner alone. Returns what is wrong, or nothing.
// A new launch is named if `options` has none.
Message prepare_destination(const Options& options, Destination& destination, Folder folder = Folder::Make);

// Sets the variables that make descendants part of this launch. This one allocates.
void export_destination(const Destination& destination, int (*set)(const char*, const char*, int) = setenv);

// Where the processes of a launch record that are denied its folder, as after they have given up root. There
// is one for each user, who alone may enter it.
inline constexpr std::string_view kSpareFolders = "/var/tmp";
using SparePath = FixedText<64>;
SparePath spare_folder(std::string_view launch, uid_t user);

// Anybody can take such a name first.
bool is_private_folder(const char* path, uid_t user);

// Creates a file for process `pid` in `folder`, never over an earlier one, and gives its path.
// Returns a close-on-exec descriptor for reading and writing, or -1 with errno set.
int create_trace_file(std::string_view folder, int pid, Path& path);

FixedText<72> host_name();

// Nanoseconds since the epoch.
uint64_t wall_clock();

// strerror without translation, which would allocate.
std::string_view describe_errno(int error);

}  // namespace whofreed

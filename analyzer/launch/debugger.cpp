#include "analyzer/launch/debugger.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>

#include "analyzer/launch/descriptor.h"

namespace whofreed {

void become_gdb(const Arguments& arguments, const RecordingFlags& flags) {
  setenv("WHOFREED_ON_ERROR", "abort", 0);
  apply_flags(flags);
  const std::filesystem::path command = std::filesystem::read_symlink("/proc/self/exe");
  const std::filesystem::path script = command.parent_path().parent_path() / "share/whofreed/gdb/load.py";
  checked(access(script.c_str(), R_OK), fmt::format("cannot read whofreed's extension {}", script.string()));
  // The script reads this, so that no path has to pass through gdb's quoting.
  setenv("_WHOFREED_COMMAND", command.c_str(), 1);
  Arguments words{"gdb", "-ix", script};
  words.insert(words.end(), arguments.begin(), arguments.end());
  become(find_program(words));
}

}  // namespace whofreed

// Where whofreed's files are, under names that LD_PRELOAD can hold. Each function that finds them throws
// std::runtime_error if the library is not where it belongs.
#pragma once

#include <filesystem>
#include <string>

#include "common/environment.h"

namespace whofreed {

struct Installation {
  std::filesystem::path command;
  std::filesystem::path library;
};

std::filesystem::path installed_library();

// If it takes links, they are in the home folder, which a job's other hosts share.
Installation installation_for_job();

// The value of LD_PRELOAD that loads `library` first, and then the `others` that the user preloads.
std::string preload_list(const std::filesystem::path& library,
                         std::string_view others = variable("LD_PRELOAD"));

}  // namespace whofreed

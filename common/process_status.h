// What /proc says of a process. Nothing here allocates.
#pragma once

#include <cstdint>
#include <span>

#include "common/fixed_text.h"

namespace whofreed {

// All empty for a process that is gone or a zombie.
struct ProcessStatus {
  FixedText<16> name;  // of its program's file, cut to 15 bytes
  int parent = 0;
  uint64_t start_ticks = 0;  // when it started, in the kernel's ticks since boot
};

ProcessStatus process_status(int pid);

inline uint64_t start_ticks(int pid) { return process_status(pid).start_ticks; }

// Reads the start of /proc/`pid`/`file`. Empty if there is none.
std::string_view read_process_file(int pid, std::string_view file, std::span<char> buffer);

}  // namespace whofreed

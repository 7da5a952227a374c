#pragma once

#include <sys/types.h>

#include "analyzer/launch/program.h"

namespace whofreed {

struct Ending {
  pid_t pid = 0;
  bool signalled = false;
  int value = 0;  // exit status or signal number

  [[nodiscard]] int shell_status() const { return signalled ? 128 + value : value; }
};

// Runs the program as a child that has this process's descriptors, group and signals, and waits for its end.
// Throws CannotStart if it cannot be executed.
Ending supervise(const Program& program);

}  // namespace whofreed

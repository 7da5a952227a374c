#include "shim/record/announce.h"

#include <poll.h>
#include <sys/stat.h>

#include <utility>

#include "common/fixed_text.h"
#include "shim/base/kernel.h"

namespace whofreed {
namespace {

using FileIdentity = std::pair<dev_t, ino_t>;

constinit FileIdentity first_stderr{};

FileIdentity current_stderr() {
  struct stat status {};
  kernel(SYS_fstat, STDERR_FILENO, &status);
  return {status.st_dev, status.st_ino};
}

// A pipe with no reader would raise SIGPIPE, and a full one would stop the program.
bool stderr_takes_a_line() {
  constexpr timespec kNoWait{};
  pollfd request{.fd = STDERR_FILENO, .events = POLLOUT};
  return kernel(SYS_ppoll, &request, 1, &kNoWait, nullptr, 0) == 1 && request.revents == POLLOUT;
}

}  // namespace

void remember_stderr() { first_stderr = current_stderr(); }

void announce(std::string_view text) {
  if (current_stderr() != first_stderr || !stderr_takes_a_line()) return;
  FixedText<PIPE_BUF> line("whofreed: ");
  for (const char letter : std::string_view(text.data(), std::min<size_t>(text.size(), PIPE_BUF - 16))) {
    line << (static_cast<unsigned char>(letter) < ' ' || letter == '\x7f' ? '?' : letter);
  }
  line << '\n';
  kernel(SYS_write, STDERR_FILENO, line.c_str(), line.view().size());
}

}  // namespace whofreed

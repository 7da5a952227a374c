#include "analyzer/trace/explosive_symbols.h"

#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <map>
#include <mutex>
#include <string>

#include "analyzer/symbols/answers.h"
#include "analyzer/symbols/names.h"

namespace whofreed::report {
namespace {

// Three references can make a name three times as long, so it takes more than this to make one long.
constexpr size_t kHarmlessReferences = 15;
constexpr size_t kMaxTrials = 256;
constexpr itimerval kTrialTime{.it_value = {.tv_usec = 20'000}};

// At most: S_, S1A_, T_ and T0_ can also be parts of identifiers.
size_t references_in(std::string_view symbol) {
  size_t count = 0;
  for (size_t at = 0; (at = symbol.find_first_of("ST", at)) != std::string_view::npos; ++count) {
    at = symbol.find_first_not_of("0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ", at);
    count -= static_cast<size_t>(at == std::string_view::npos || symbol[at] != '_');
  }
  return count;
}

bool demangles_in_a_child(std::string_view symbol) {
  const pid_t child = fork();
  if (child == 0) {
    std::signal(SIGPROF, SIG_DFL);
    setitimer(ITIMER_PROF, &kTrialTime, nullptr);
    const size_t longest =
        std::max(demangle(symbol).size(), demangle(symbol.substr(0, symbol.find('.'))).size());
    _exit(longest <= kMaxSymbolText ? 0 : 1);
  }
  int status = 0;
  return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

}  // namespace

bool is_explosive_symbol(std::string_view text) {
  if (!text.starts_with("_Z") || references_in(text) <= kHarmlessReferences) return false;
  static std::mutex mutex;
  static std::map<std::string, bool, std::less<>> tried;
  const std::lock_guard lock(mutex);
  if (const auto known = tried.find(text); known != tried.end()) return known->second;
  return tried.size() >= kMaxTrials || tried.emplace(text, !demangles_in_a_child(text)).first->second;
}

}  // namespace whofreed::report

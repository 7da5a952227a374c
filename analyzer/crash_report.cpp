#include "analyzer/crash_report.h"

#include <boost/stacktrace.hpp>
#include <csignal>
#include <iostream>

namespace whofreed {
namespace {

// Not async-signal-safe, but the process is lost anyway, and a second fault ends it.
void print_stack_and_die(int signal) {
  std::cerr << "whofreed: crashed with signal " << signal << "; this is a bug in whofreed itself\n"
            << boost::stacktrace::stacktrace();
  std::raise(signal);
}

}  // namespace

void report_own_crashes() {
  for (const int signal : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT}) {
    struct sigaction action {};
    sigaction(signal, nullptr, &action);
    // exec turns a handler back into the default, so only the default may be replaced.
    if (action.sa_handler != SIG_DFL) continue;
    action.sa_handler = print_stack_and_die;
    action.sa_flags = static_cast<int>(SA_RESETHAND);
    sigaction(signal, &action, nullptr);
  }
}

}  // namespace whofreed

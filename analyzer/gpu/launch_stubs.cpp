#include "analyzer/gpu/launch_stubs.h"

#include "analyzer/symbols/names.h"

namespace whofreed::report {

std::string kernel_launched_from(const Stack& stack) {
  constexpr std::string_view kMark = "__device_stub__";
  for (const Frame* frame : stack.frames) {
    std::string name = frame->bare_function;
    const size_t mark = name.find(kMark);
    if (mark == std::string::npos) continue;
    // hipcc puts the mark before the kernel's own name, and nvcc in place of its symbol's underscore.
    const std::string symbol = '_' + name.erase(mark, kMark.size());
    const std::string demangled = demangle(symbol);
    return demangled != symbol ? demangled : name;
  }
  return {};
}

}  // namespace whofreed::report

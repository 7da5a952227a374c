// How `whofreed snapshot` reaches a process that does not allocate, or whose trace is not mapped: it borrows
// a thread through ptrace and has it run `ring`. The library exports one Doorbell under kSymbol.
#pragma once

#include <cstdint>
#include <string_view>

namespace whofreed {

struct Doorbell {
  static constexpr std::string_view kSymbol = "whofreed_doorbell";
  enum class Answer : uint32_t { None, Requested, Idle, NoTraceOfItsOwn };

  void (*ring)();  // sets the rest and then spins. It uses only general registers, and takes no lock
  void* stack_top;
  const char* trace_path;
  uint32_t request;
  Answer answer;
};

}  // namespace whofreed

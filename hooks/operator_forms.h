// The replaceable forms of new and delete, and who else in the process defines them.
#pragma once

#include <link.h>

#include <atomic>
#include <cstdint>

namespace whofreed {

// One form, by its symbol. The definition behind the shim may be in a library that comes and goes.
class OperatorForm {
 public:
  constexpr explicit OperatorForm(const char* symbol) : symbol_(symbol) {}

  // What the program would call without the shim; 0 if no loaded library defines it.
  uintptr_t next();

 private:
  const char* symbol_;
  std::atomic<uintptr_t> next_{};
  std::atomic<uint32_t> unloads_seen_{};
};

enum class Operators : uint8_t { Undecided, Standard, Replaced };

extern std::atomic<Operators> operators;

Operators decide_operators();

// Whether it is the C++ library or a foreign allocator, whose operators do what the shim's do.
bool has_ordinary_operators(const link_map& object);

// For each new module, before it is bound. In a program without C++, a plugin would get its own operators,
// and so the shim's make way for them. Needs the lock.
void notice_operators_of(const link_map& object);

// If the program replaces any form, the others must reach it just as the C++ library's do, so the shim passes
// all of them on and watches the malloc calls underneath.
inline bool are_operators_replaced() {
  const Operators known = operators.load(std::memory_order_relaxed);
  return known != Operators::Standard &&
         (known == Operators::Replaced || decide_operators() == Operators::Replaced);
}

}  // namespace whofreed

// What the shim needs to know about the processor. This folder has the x86-64 answers.
#pragma once

#include <ucontext.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace whofreed {

inline constexpr size_t kPageSize = 4096;
inline constexpr size_t kRegisterArguments = 6;

// The frame that called a hook, as it will be when the hook has returned.
struct Caller {
  uintptr_t sp = 0;
  uintptr_t fp = 0;

  [[nodiscard]] uintptr_t pc() const { return reinterpret_cast<const uintptr_t*>(sp)[-1]; }  // NOLINT
};

// Only in the exported function itself, or in one that is always inlined into it.
[[gnu::always_inline]] inline Caller this_caller() {
  const auto* frame = static_cast<const uintptr_t*>(__builtin_frame_address(0));
  return {reinterpret_cast<uintptr_t>(frame + 2), *frame};
}

// Indexed by DWARF register number.
struct Registers {
  static constexpr size_t kFp = 6;
  static constexpr size_t kSp = 7;
  static constexpr size_t kPc = 16;
  std::array<uintptr_t, 17> values{};

  // The pc is moved back into the call instruction.
  static Registers of(Caller caller);
  static Registers of(const ucontext_t& context);

  // After a call to a bad address: back to that call.
  void undo_call();
};

// For a page fault.
inline bool is_write_fault(const ucontext_t& context) {
  return (context.uc_mcontext.gregs[REG_ERR] & 2) != 0;
}
inline bool is_instruction_fetch(const ucontext_t& context) {
  return (context.uc_mcontext.gregs[REG_ERR] & 16) != 0;
}

// All that the kernel saved of an interrupted thread, vector registers included.
inline std::span<const uintptr_t> saved_words(const ucontext_t& context) {
  const auto* start = reinterpret_cast<const uintptr_t*>(&context);
  const auto* vectors = reinterpret_cast<const uint32_t*>(context.uc_mcontext.fpregs);
  if (vectors == nullptr) return {start, reinterpret_cast<const uintptr_t*>(&context.uc_sigmask)};
  // The kernel's _fpx_sw_bytes: a mark, and the size of the whole.
  constexpr size_t kMarkAt = 116;
  constexpr uint32_t kExtendedMark = 0x46505853;
  const size_t size = vectors[kMarkAt] == kExtendedMark ? vectors[kMarkAt + 1] : sizeof(_libc_fpstate);
  const size_t words = size / sizeof *start;
  return {start, reinterpret_cast<const uintptr_t*>(vectors) + words};
}

inline void spin_pause() { __builtin_ia32_pause(); }

// Rises at a steady rate, and is quicker to read than a clock.
inline uint64_t cycle_count() { return __builtin_ia32_rdtsc(); }

inline uintptr_t thread_pointer() { return reinterpret_cast<uintptr_t>(__builtin_thread_pointer()); }

// For a thread pointer that glibc knows nothing of: it must point to itself, and have the process's key for
// the pointers that glibc scrambles, such as that of its clock before version 2.31.
inline void make_thread_control_block(uintptr_t pointer) {
  constexpr size_t kPointerGuard = 6;
  auto* words = reinterpret_cast<uintptr_t*>(pointer);
  words[0] = pointer;
  words[kPointerGuard] = static_cast<const uintptr_t*>(__builtin_thread_pointer())[kPointerGuard];
}

// Whether `pc` is the code that a signal handler returns to.
bool is_signal_return(uintptr_t pc);

// The function that the call instruction before `return_address` reaches, through the PLT or GOT.
// 0 for a call through a register or a variable address.
uintptr_t call_target(uintptr_t return_address);

enum class Relocation { Unsupported, None, Relative, Absolute, ThreadOffset, TlsModule, TlsOffset };

Relocation relocation_of(uint32_t type);

// The vector registers in full. Valid when zeroed.
class VectorState {
 public:
  void save();
  void restore() const;

 private:
  alignas(64) std::array<std::byte, 4096> area_{};
};

extern "C" void whofreed_pool_thunk_return();

// Where a pool's patched function returns to.
inline uintptr_t thunk_return_address() { return reinterpret_cast<uintptr_t>(whofreed_pool_thunk_return); }

extern "C" void whofreed_call_on_stack(void* argument, void (*function)(void*), void* stack_top);

}  // namespace whofreed

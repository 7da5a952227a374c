// A thread's registers and descriptor, as a search for pointers needs them.
#pragma once

#include <cpuid.h>
#include <elf.h>
#include <sys/user.h>

#include "shim/arch/machine.h"

namespace whofreed {

// A function may keep values this far below the stack pointer.
inline constexpr size_t kRedZone = 128;

// In glibc's descriptor, which a pthread_t points to. The header leads to dynamic thread-local storage.
inline constexpr size_t kDescriptorSelfOffset = 0x10;
inline constexpr size_t kDescriptorTidOffset = 0x2d0;

// Those that calls preserve, and the stack pointer and pc of the function that this is inlined into.
[[gnu::always_inline]] inline void save_preserved_registers(Registers& registers) {
  asm volatile(
      "mov %%rbx, 3*8(%0); mov %%rbp, 6*8(%0); mov %%rsp, 7*8(%0); mov %%r12, 12*8(%0); mov %%r13, 13*8(%0);"
      "mov %%r14, 14*8(%0); mov %%r15, 15*8(%0); lea 0(%%rip), %%rax; mov %%rax, 16*8(%0)"
      :
      : "c"(registers.values.data())
      : "rax", "memory");
}

// What ptrace gives as NT_PRSTATUS.
struct TracedRegisters : user_regs_struct {
  // The first that the processor has holds all vector registers.
  static constexpr std::array kVectorSets{NT_X86_XSTATE, NT_PRFPREG};
  static constexpr size_t kMostVectorBytes = size_t{16} << 10;

  [[nodiscard]] Registers for_unwinding() const {
    return {{rax, rdx, rcx, rbx, rsi, rdi, rbp, rsp, r8, r9, r10, r11, r12, r13, r14, r15, rip}};
  }

  // Of the system call that the thread is leaving; negative if there is none.
  [[nodiscard]] long call_number() const { return static_cast<long>(orig_rax); }
  [[nodiscard]] uintptr_t call_argument(size_t position) const {
    return std::array{rdi, rsi, rdx, r10, r8, r9}[position];
  }
  [[nodiscard]] long call_result() const { return static_cast<long>(rax); }
  void set_call_result(long result) { rax = result; }
};

// While one exists, no protection key keeps this thread from a page.
class OpenProtectionKeys {
 public:
  OpenProtectionKeys() {
    std::array<unsigned, 4> features{};
    __get_cpuid_count(7, 0, features.data(), &features[1], &features[2], &features[3]);
    if ((features[2] & bit_OSPKE) != 0) asm volatile("rdpkru" : "=a"(before_) : "c"(0) : "rdx");
    if (before_ != 0) set(0);
  }
  OpenProtectionKeys(const OpenProtectionKeys&) = delete;
  OpenProtectionKeys& operator=(const OpenProtectionKeys&) = delete;
  ~OpenProtectionKeys() {
    if (before_ != 0) set(before_);
  }

 private:
  static void set(unsigned denied) { asm volatile("wrpkru" : : "a"(denied), "c"(0), "d"(0) : "memory"); }

  unsigned before_ = 0;
};

}  // namespace whofreed

#include <cpuid.h>
#include <elf.h>

#include <optional>
#include <string_view>

#include "shim/arch/machine.h"
#include "shim/base/memory.h"

namespace whofreed {
namespace {

using namespace std::string_view_literals;

constexpr unsigned kVectorComponents = 0xe6;  // SSE, AVX and AVX-512

bool has_wide_vectors() {
  static constinit std::optional<bool> known;
  if (unsigned ecx = 0, other = 0; !known)
    known = __get_cpuid(1, &other, &other, &ecx, &other) != 0 && (ecx & bit_OSXSAVE) != 0;
  return *known;
}

bool code_is(uintptr_t address, std::string_view bytes) {
  return is_readable(address) && is_readable(address + bytes.size() - 1) &&
         std::string_view(pointer_to<char>(address), bytes.size()) == bytes;
}

// `end` is where an instruction with a trailing 32-bit displacement ends.
uintptr_t displaced(uintptr_t end) {
  return end + static_cast<uintptr_t>(load<int32_t>(end - sizeof(int32_t)));
}

uintptr_t pointer_in(uintptr_t slot) { return slot % sizeof slot == 0 && is_readable(slot) ? load(slot) : 0; }

uintptr_t through_plt(uintptr_t function) {
  uintptr_t jump = function;
  if (code_is(jump, "\xf3\x0f\x1e\xfa")) jump += 4;  // endbr64
  if (code_is(jump, "\xf2")) jump += 1;              // bnd
  return code_is(jump, "\xff\x25") && is_readable(jump + 5) ? pointer_in(displaced(jump + 6)) : function;
}

}  // namespace

Registers Registers::of(Caller caller) {
  Registers registers;
  registers.values[kFp] = caller.fp;
  registers.values[kSp] = caller.sp;
  registers.values[kPc] = caller.pc() - 1;
  return registers;
}

Registers Registers::of(const ucontext_t& context) {
  constexpr std::array kOrder{REG_RAX, REG_RDX, REG_RCX, REG_RBX, REG_RSI, REG_RDI, REG_RBP, REG_RSP, REG_R8,
                              REG_R9,  REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15, REG_RIP};
  Registers registers;
  for (size_t number = 0; number < kOrder.size(); ++number) {
    registers.values[number] = static_cast<uintptr_t>(context.uc_mcontext.gregs[kOrder[number]]);
  }
  return registers;
}

void Registers::undo_call() {
  const uintptr_t return_address = pointer_in(values[kSp]);
  if (return_address == 0) return;
  values[kPc] = return_address - 1;
  values[kSp] += sizeof return_address;
}

void VectorState::save() {
  if (has_wide_vectors())
    asm volatile("xsave %0" : "+m"(area_) : "a"(kVectorComponents), "d"(0));
  else
    asm volatile("fxsave %0" : "+m"(area_));
}

void VectorState::restore() const {
  if (has_wide_vectors())
    asm volatile("xrstor %0" : : "m"(area_), "a"(kVectorComponents), "d"(0) : "memory");
  else
    asm volatile("fxrstor %0" : : "m"(area_) : "memory");
}

bool is_signal_return(uintptr_t pc) {
  return code_is(pc, "\x48\xc7\xc0\x0f\x00\x00\x00\x0f\x05"sv);  // mov $SYS_rt_sigreturn, %rax; syscall
}

uintptr_t call_target(uintptr_t return_address) {
  if (!is_readable(return_address - 1)) return 0;
  if (code_is(return_address - 5, "\xe8")) return through_plt(displaced(return_address));
  if (code_is(return_address - 6, "\xff\x15")) return pointer_in(displaced(return_address));
  return 0;
}

Relocation relocation_of(uint32_t type) {
  switch (type) {
    case R_X86_64_NONE:
      return Relocation::None;
    case R_X86_64_RELATIVE:
      return Relocation::Relative;
    case R_X86_64_64:
    case R_X86_64_GLOB_DAT:
    case R_X86_64_JUMP_SLOT:
      return Relocation::Absolute;
    case R_X86_64_TPOFF64:
      return Relocation::ThreadOffset;
    case R_X86_64_DTPMOD64:
      return Relocation::TlsModule;
    case R_X86_64_DTPOFF64:
      return Relocation::TlsOffset;
    default:
      return Relocation::Unsupported;
  }
}

}  // namespace whofreed

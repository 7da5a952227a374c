// Reads machine code with Zydis. Needs the lock and the side stack.
#pragma once

#include <Zydis/Zydis.h>

#include <optional>

#include "shim/base/memory.h"

namespace whofreed {

struct Instruction : ZydisDecodedInstruction {
  uintptr_t address;

  [[nodiscard]] uintptr_t end() const { return address + length; }
  [[nodiscard]] bool is_direct_branch() const { return raw.imm[0].is_relative != 0; }
  [[nodiscard]] uintptr_t branch_target() const { return end() + raw.imm[0].value.s; }
  [[nodiscard]] bool is_call() const { return mnemonic == ZYDIS_MNEMONIC_CALL; }
  [[nodiscard]] bool is_padding() const {
    return mnemonic == ZYDIS_MNEMONIC_NOP || mnemonic == ZYDIS_MNEMONIC_INT3;
  }
  [[nodiscard]] bool falls_through() const {
    return mnemonic != ZYDIS_MNEMONIC_RET && mnemonic != ZYDIS_MNEMONIC_JMP;
  }
};

// Before the others.
bool load_decoder();

std::optional<Instruction> decode(uintptr_t address, ReadablePages& readable);

// `size` is 0 if it is not known.
bool is_branched_into(uintptr_t function, size_t size, uintptr_t patched_end, ReadablePages& readable);

}  // namespace whofreed

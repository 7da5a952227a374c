#include "hooks/patch/x86_64_code.h"

#include <utility>

#include "hooks/patch/patcher.h"
#include "shim/loader/private_library.h"
#include "shim/stacks/unwinder.h"

namespace whofreed {
namespace {

constexpr size_t kScannedIfSizeUnknown = 1024;
constexpr size_t kLongestAnalysed = 2048;

constinit ZydisDecoder decoder{};
constinit decltype(ZydisDecoderDecodeInstruction)* decode_instruction;

// Whether its memory operand is addressed from the stack or frame pointer and may lie above the return
// address.
bool may_reach_callers_frame(const Instruction& instruction) {
  constexpr uint8_t kSp = 4;
  constexpr uint8_t kFp = 5;
  const auto& raw = instruction.raw;
  if ((instruction.attributes & ZYDIS_ATTRIB_HAS_MODRM) == 0 || raw.modrm.mod == 3 ||
      instruction.is_padding())
    return false;
  const uint8_t base = raw.modrm.rm == kSp ? raw.sib.base : raw.modrm.rm;
  if (raw.rex.B != 0 || (base != kSp && (base != kFp || raw.modrm.mod == 0))) return false;
  const FrameRule rule = derive_rule(instruction.address + 1);
  if (rule.kind != FrameRule::Kind::FromSp && rule.kind != FrameRule::Kind::FromFp) return true;
  return base == (rule.kind == FrameRule::Kind::FromSp ? kSp : kFp) &&
         raw.disp.value >= rule.offset - static_cast<int>(sizeof(uintptr_t));
}

bool is_short_jump(uint8_t opcode) {
  return (opcode & 0xf0) == 0x70 || (opcode & 0xfc) == 0xe0 || opcode == 0xeb;
}

// Far quicker than decoding: whether any bytes, taken for a branch's distance, lead to [function, end).
bool has_distance_to_start(uintptr_t function, size_t size, uintptr_t end) {
  for (uintptr_t next = function + 2; next <= function + size; ++next) {
    if (is_short_jump(load<uint8_t>(next - 2)) && next + load<int8_t>(next - 1) - function < end - function)
      return true;
    if (next > function + sizeof(int32_t) &&
        next + load<int32_t>(next - sizeof(int32_t)) - function < end - function)
      return true;
  }
  return false;
}

}  // namespace

bool load_decoder() {
  static constinit bool has_tried = false;
  if (std::exchange(has_tried, true)) return decode_instruction != nullptr;
  PrivateLibrary zydis;
  decltype(ZydisDecoderInit)* init = nullptr;
  return zydis.load(WHOFREED_ZYDIS_PATH, {}, {}) && zydis.bind(init, "ZydisDecoderInit") &&
         ZYAN_SUCCESS(init(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64)) &&
         zydis.bind(decode_instruction, "ZydisDecoderDecodeInstruction");
}

std::optional<Instruction> decode(uintptr_t address, ReadablePages& readable) {
  if (!readable.contains(address)) return std::nullopt;
  const size_t room = readable.contains(address + ZYDIS_MAX_INSTRUCTION_LENGTH)
                          ? ZYDIS_MAX_INSTRUCTION_LENGTH
                          : kPageSize - address % kPageSize;
  Instruction instruction{{}, address};
  if (!ZYAN_SUCCESS(decode_instruction(&decoder, nullptr, pointer_to(address), room, &instruction)))
    return std::nullopt;
  return instruction;
}

bool is_branched_into(uintptr_t function, size_t size, uintptr_t patched_end, ReadablePages& readable) {
  if (size != 0 && readable.contains(function, size) && !has_distance_to_start(function, size, patched_end))
    return false;
  for (uintptr_t at = function; at < function + (size != 0 ? size : kScannedIfSizeUnknown);) {
    const std::optional<Instruction> instruction = decode(at, readable);
    at = instruction ? instruction->end() : at + 1;
    if (!instruction || !instruction->is_direct_branch()) continue;
    // A call to the start is recursion, and a jump there from beyond the end is another function's tail call.
    const bool may_enter = instruction->is_call() || size == 0;
    const uintptr_t target = instruction->branch_target();
    if (target >= function + (may_enter ? 1 : 0) && target < patched_end) return true;
  }
  return false;
}

bool may_branch_to(uintptr_t function, size_t size, uintptr_t target) {
  ReadablePages readable;
  for (uintptr_t at = function; at < function + size;) {
    const std::optional<Instruction> instruction = load_decoder() ? decode(at, readable) : std::nullopt;
    if (!instruction || (instruction->is_direct_branch() && instruction->branch_target() == target))
      return true;
    at = instruction->end();
  }
  return false;
}

bool may_read_stack_arguments(uintptr_t function, size_t size) {
  if (size == 0 || size > kLongestAnalysed || !load_decoder()) return true;
  ReadablePages readable;
  for (uintptr_t at = function; at < function + size;) {
    const std::optional<Instruction> instruction = decode(at, readable);
    if (!instruction || may_reach_callers_frame(*instruction)) return true;
    // The code that it jumps to inherits the arguments.
    const bool leaves = instruction->is_direct_branch()
                            ? !instruction->is_call() && instruction->branch_target() - function >= size
                            : instruction->mnemonic == ZYDIS_MNEMONIC_JMP;
    if (leaves) return true;
    at = instruction->end();
  }
  return false;
}

}  // namespace whofreed

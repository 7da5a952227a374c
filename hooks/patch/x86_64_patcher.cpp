#include <algorithm>
#include <initializer_list>
#include <optional>
#include <utility>

#include "hooks/patch/code_pages.h"
#include "hooks/patch/patcher.h"
#include "hooks/patch/x86_64_code.h"
#include "shim/base/memory.h"

namespace whofreed {
namespace {

constexpr size_t kJumpBytes = 5;
constexpr size_t kStubBytes = 128;
constexpr uintptr_t kFunctionAlignment = 16;

// Code that will run at `address`.
class Assembly {
 public:
  explicit Assembly(uintptr_t address) : address_(address) {}

  [[nodiscard]] uintptr_t here() const { return address_ + size_; }
  [[nodiscard]] std::span<const uint8_t> bytes() const { return std::span(bytes_).first(size_); }
  [[nodiscard]] bool all_in_reach() const { return all_in_reach_; }

  void word(uintptr_t value) { copy(address_of(&value), sizeof value); }

  // An instruction whose last field is the distance to `target`.
  void relative(std::initializer_list<uint8_t> opcode, uintptr_t target) {
    copy(address_of(opcode.begin()), opcode.size());
    size_ += sizeof(int32_t);
    aim(size_ - sizeof(int32_t), target);
  }

  // False if it does not work at another address.
  bool move(const Instruction& instruction, uintptr_t return_address_slot) {
    if (instruction.is_call()) {
      // It returns to the function itself, where unwinders and debuggers know their way.
      const bool is_through_got =
          instruction.opcode == 0xff && (instruction.attributes & ZYDIS_ATTRIB_IS_RELATIVE) != 0;
      if (!instruction.is_direct_branch() && !is_through_got) return false;
      relative({0xff, 0x35}, return_address_slot);  // push
      is_through_got ? relative({0xff, 0x25}, instruction.end() + instruction.raw.disp.value)
                     : relative({0xe9}, instruction.branch_target());
      return true;
    }
    if (instruction.is_direct_branch()) return move_jump(instruction);
    const size_t start = size_;
    copy(instruction.address, instruction.length);
    if ((instruction.attributes & ZYDIS_ATTRIB_IS_RELATIVE) != 0)
      aim(start + instruction.raw.disp.offset, instruction.end() + instruction.raw.disp.value);
    return true;
  }

 private:
  bool move_jump(const Instruction& jump) {
    const bool is_conditional =
        (jump.opcode & 0xf0) == (jump.opcode_map == ZYDIS_OPCODE_MAP_0F ? 0x80 : 0x70);
    if (is_conditional) {
      relative({0x0f, static_cast<uint8_t>(0x80 | (jump.opcode & 0x0f))}, jump.branch_target());
    } else if (jump.mnemonic == ZYDIS_MNEMONIC_JMP) {
      relative({0xe9}, jump.branch_target());
    }
    return is_conditional || jump.mnemonic == ZYDIS_MNEMONIC_JMP;
  }

  void copy(uintptr_t from, size_t count) {
    std::memcpy(&bytes_[size_], pointer_to(from), count);
    size_ += count;
  }

  // The distance counts from the end of the instruction, which is the end of the code so far.
  void aim(size_t field, uintptr_t target) {
    const auto distance = static_cast<int64_t>(target - here());
    all_in_reach_ &= std::in_range<int32_t>(distance);
    store(address_of(&bytes_[field]), static_cast<int32_t>(distance));
  }

  uintptr_t address_;
  size_t size_ = 0;
  bool all_in_reach_ = true;
  std::array<uint8_t, kStubBytes> bytes_{};
};

// The instructions that the jump will overwrite.
struct Prologue {
  std::array<Instruction, kJumpBytes> instructions;
  size_t count = 0;
  uintptr_t end = 0;
  std::string_view problem;
};

Prologue read_prologue(uintptr_t start, uintptr_t function_end, ReadablePages& readable) {
  Prologue prologue{.end = start};
  bool is_over = false;
  for (uintptr_t at = start; at < start + kJumpBytes && prologue.problem.empty();) {
    const std::optional<Instruction> instruction = decode(at, readable);
    if (!instruction) return {.problem = "its first bytes are not instructions"};
    is_over = function_end != 0 ? at >= function_end : is_over;
    if (is_over) {
      if (!instruction->is_padding() || at % kFunctionAlignment == 0)
        prologue.problem = "it is too short to hold a jump";
    } else if (instruction->mnemonic == ZYDIS_MNEMONIC_INT3) {
      prologue.problem = "it has a breakpoint in its first bytes";
    } else {
      prologue.instructions[prologue.count++] = *instruction;
      prologue.end = instruction->end();
      is_over = !instruction->falls_through();
    }
    at = instruction->end();
  }
  return prologue;
}

}  // namespace

std::string_view Patch::prepare(uintptr_t function, size_t size, void (*thunk)(), const void* context) {
  if (!load_decoder()) return "Zydis could not be loaded";
  ReadablePages readable;
  // endbr64 stays where indirect calls land.
  const std::optional<Instruction> first = decode(function, readable);
  at_ = first && first->mnemonic == ZYDIS_MNEMONIC_ENDBR64 ? first->end() : function;
  const Prologue prologue = read_prologue(at_, size != 0 ? function + size : 0, readable);
  if (!prologue.problem.empty()) return prologue.problem;
  if (is_branched_into(function, size, at_ + kJumpBytes, readable))
    return "it branches back into its first bytes";

  const uintptr_t start = reserve_code_near(function, kStubBytes);
  if (start == 0) return "there is no room for code near it";
  Assembly code(start);
  code.word(address_of(context));
  code.word(reinterpret_cast<uintptr_t>(thunk));
  code.word(prologue.end);
  stub_ = code.here();
  code.relative({0xff, 0x35}, start);                      // push the context
  code.relative({0xff, 0x25}, start + sizeof(uintptr_t));  // jump to the thunk
  original_ = code.here();
  for (const Instruction& instruction : std::span(prologue.instructions).first(prologue.count)) {
    if (!code.move(instruction, start + 2 * sizeof(uintptr_t)))
      return "one of its first instructions cannot be moved";
  }
  code.relative({0xe9}, prologue.end);
  if (!code.all_in_reach()) return "its data is too far from any free page";
  return write_code(start, code.bytes()) ? "" : "the system forbids writing code";
}

std::string_view Patch::apply() const {
  Assembly jump(at_);
  jump.relative({0xe9}, stub_);
  return write_code(at_, jump.bytes()) ? "" : "the system forbids writing code";
}

}  // namespace whofreed

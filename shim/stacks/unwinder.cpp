#include "shim/stacks/unwinder.h"

#include <libunwind.h>

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "shim/base/lock.h"
#include "shim/base/memory.h"
#include "shim/loader/private_library.h"

// libunwind's header maps each name to a symbol for the processor.
#define WHOFREED_QUOTE(symbol) #symbol
#define WHOFREED_SYMBOL(name) WHOFREED_QUOTE(name)

namespace whofreed {
namespace {

struct Libunwind {
  unw_addr_space_t space;
  decltype(unw_init_remote)* init;
  decltype(unw_step)* step;
  decltype(unw_get_reg)* get_register;
  int (*search_table)(unw_addr_space_t, unw_word_t, unw_dyn_info_t*, unw_proc_info_t*, int, void*);
};

constinit Libunwind libunwind{};

// A rule is derived by stepping once from registers that hold these symbols, in place of addresses. Reading
// through one adds kLoaded, so each result spells out how it was computed.
constexpr uintptr_t kSymbolSp = uintptr_t{1} << 56;
constexpr uintptr_t kSymbolFp = uintptr_t{2} << 56;
constexpr uintptr_t kSymbolOther = uintptr_t{3} << 56;
constexpr uintptr_t kLoaded = uintptr_t{4} << 56;

struct Walk {
  Registers registers;
  bool symbolic;
  std::span<const std::byte> tables;  // of the module in hand, which need no probing
};

// Cleared for each walk over real memory, which may be damaged.
constinit ReadablePages readable;

int read_memory(unw_addr_space_t /*space*/, unw_word_t address, unw_word_t* value, int write, void* walk) {
  if (write != 0) return -UNW_EINVAL;
  const Walk& state = *static_cast<Walk*>(walk);
  if (state.symbolic && address >= kSymbolSp / 2) {
    *value = address + kLoaded;
  } else if ((address - address_of(state.tables.data()) < state.tables.size() &&
              address % sizeof *value == 0) ||
             readable.contains(address, sizeof *value)) {
    *value = load(address);
  } else {
    return -UNW_EINVAL;
  }
  return 0;
}

int read_register(unw_addr_space_t /*space*/, unw_regnum_t number, unw_word_t* value, int write, void* walk) {
  const auto& values = static_cast<Walk*>(walk)->registers.values;
  if (write != 0 || static_cast<size_t>(number) >= values.size()) return -UNW_EBADREG;
  *value = values[number];
  return 0;
}

// Never answers UNW_ENOINFO, which would make libunwind guess from the frame pointer.
int find_procedure(unw_addr_space_t space, unw_word_t pc, unw_proc_info_t* procedure, int need_rules,
                   void* walk) {
  struct IndexHeader {
    uint8_t version, frames_encoding, count_encoding, table_encoding;
    int32_t frames;
    uint32_t count;
  };
  const Module* module = module_at(pc);
  if (module == nullptr || module->tables.empty()) return -UNW_EINVAL;
  static_cast<Walk*>(walk)->tables = module->tables;
  const auto header = load<IndexHeader>(module->unwind_index);
  // The encodings that every linker uses: 32-bit values, the table's relative to its header.
  if (header.version != 1 || header.count_encoding != 0x03 || header.table_encoding != 0x3b)
    return -UNW_EINVAL;
  unw_dyn_info_t table{};
  table.start_ip = module->start;
  table.end_ip = module->end;
  table.format = UNW_INFO_FORMAT_REMOTE_TABLE;
  table.u.rti.segbase = module->unwind_index;
  table.u.rti.table_data = module->unwind_index + sizeof header;
  table.u.rti.table_len = header.count;  // in words, and an entry is one
  return libunwind.search_table(space, pc, &table, procedure, need_rules, walk) < 0 ? -UNW_EINVAL : 0;
}

uintptr_t register_value(unw_cursor_t& cursor, size_t number) {
  unw_word_t value = 0;
  libunwind.get_register(&cursor, static_cast<unw_regnum_t>(number), &value);
  return value;
}

template <typename Narrow>
std::optional<Narrow> distance(uintptr_t value, uintptr_t base) {
  const auto wide = static_cast<int64_t>(value - base);
  return std::in_range<Narrow>(wide) ? std::optional(static_cast<Narrow>(wide)) : std::nullopt;
}

FrameRule interpret(uintptr_t sp, uintptr_t fp, uintptr_t pc) {
  using Kind = FrameRule::Kind;
  constexpr FrameRule kIrregular{.kind = Kind::Irregular};
  constexpr int kWord = sizeof(uintptr_t);
  if (pc != sp - kWord + kLoaded) return kIrregular;
  if (const auto offset = distance<int32_t>(sp, kSymbolFp + kLoaded)) {
    return fp == kSymbolFp + kLoaded ? FrameRule{.offset = *offset, .kind = Kind::Realigned} : kIrregular;
  }
  int8_t saved_fp = 0;
  if (fp != kSymbolFp) {
    const auto bytes = distance<int16_t>(fp, sp + kLoaded);
    if (!bytes || *bytes >= 0 || *bytes % kWord != 0 || !std::in_range<int8_t>(*bytes / kWord))
      return kIrregular;
    saved_fp = static_cast<int8_t>(*bytes / kWord);
  }
  if (const auto offset = distance<int32_t>(sp, kSymbolSp); offset > 0)
    return {*offset, saved_fp, Kind::FromSp};
  if (const auto offset = distance<int32_t>(sp, kSymbolFp)) return {*offset, saved_fp, Kind::FromFp};
  return kIrregular;
}

ModuleId module_id_at(uintptr_t address) {
  const Module* module = module_at(address);
  return module != nullptr ? module->id : 0;
}

}  // namespace

bool load_unwinder() {
  const auto succeed = +[] { return 0; };
  const auto fail = +[] { return -1; };
  const std::array substitutes{
      // The lock is held and signals are blocked already.
      Substitute("sigprocmask", succeed), Substitute("pthread_sigmask", succeed),
      Substitute("pthread_mutex_lock", succeed), Substitute("pthread_mutex_unlock", succeed),
      // It would keep a pipe for testing addresses, among the program's descriptors.
      Substitute("pipe2", fail), Substitute("malloc", permanent_memory),
      Substitute(
          "calloc", +[](size_t count, size_t size) { return permanent_memory(count * size); }),
      Substitute("free", succeed)};
  PrivateLibrary library;
  decltype(unw_create_addr_space)* create_space = nullptr;
  decltype(unw_set_caching_policy)* set_caching = nullptr;
  if (!library.load(WHOFREED_LIBUNWIND_PATH, substitutes, {}) ||
      !library.bind(create_space, WHOFREED_SYMBOL(unw_create_addr_space)) ||
      !library.bind(set_caching, WHOFREED_SYMBOL(unw_set_caching_policy)) ||
      !library.bind(libunwind.init, WHOFREED_SYMBOL(unw_init_remote)) ||
      !library.bind(libunwind.step, WHOFREED_SYMBOL(unw_step)) ||
      !library.bind(libunwind.get_register, WHOFREED_SYMBOL(unw_get_reg)) ||
      !library.bind(libunwind.search_table, WHOFREED_SYMBOL(UNW_OBJ(dwarf_search_unwind_table)))) {
    return false;
  }
  unw_accessors_t accessors{};
  accessors.find_proc_info = find_procedure;
  accessors.put_unwind_info = [](unw_addr_space_t, unw_proc_info_t*, void*) {};
  accessors.get_dyn_info_list_addr = [](unw_addr_space_t, unw_word_t*, void*) -> int { return -UNW_ENOINFO; };
  accessors.access_mem = read_memory;
  accessors.access_reg = read_register;
  libunwind.space = create_space(&accessors, 0);
  return libunwind.space != nullptr && set_caching(libunwind.space, UNW_CACHE_NONE) == 0;
}

FrameRule derive_rule(uintptr_t return_address) {
  Walk walk{.symbolic = true};
  walk.registers.values.fill(kSymbolOther);
  walk.registers.values[Registers::kSp] = kSymbolSp;
  walk.registers.values[Registers::kFp] = kSymbolFp;
  walk.registers.values[Registers::kPc] = return_address - 1;
  FrameRule rule{.kind = FrameRule::Kind::Outermost};
  unw_cursor_t cursor;
  if (libunwind.space != nullptr && libunwind.init(&cursor, libunwind.space, &walk) == 0 &&
      libunwind.step(&cursor) > 0) {
    rule = interpret(register_value(cursor, Registers::kSp), register_value(cursor, Registers::kFp),
                     register_value(cursor, Registers::kPc));
  }
  rule.module = module_id_at(return_address - 1);
  return rule;
}

std::span<trace::Frame> unwind(const Registers& start, std::span<trace::Frame> frames) {
  readable = {};
  Walk walk{start, false};
  unw_cursor_t cursor;
  const bool can_step = libunwind.space != nullptr && libunwind.init(&cursor, libunwind.space, &walk) == 0;
  uintptr_t address = start.values[Registers::kPc];
  bool interrupted = is_signal_return(address + 1);
  size_t count = 0;
  while (true) {
    frames[count++] = trace::Frame::of(module_id_at(address), address);
    if (count == frames.size() || !can_step || libunwind.step(&cursor) <= 0) break;
    const uintptr_t pc = register_value(cursor, Registers::kPc);
    if (pc == 0) break;
    // The frame that a signal interrupted is at its pc. Every other is in the call before it.
    const bool is_return = is_signal_return(pc);
    address = interrupted || is_return ? pc : pc - 1;
    interrupted = is_return;
  }
  return frames.first(count);
}

bool stack_passes_through(const Registers& start, uintptr_t from, size_t size) {
  bool found = false;
  aside([&] {
    std::array<trace::Frame, 64> buffer;
    const std::span frames = unwind(start, buffer);
    found = std::any_of(frames.begin(), frames.end(),
                        [&](trace::Frame frame) { return frame.address() - from < size; });
  });
  return found;
}

}  // namespace whofreed

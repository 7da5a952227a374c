#include "common/elf/dwarf_functions.h"

#include <array>
#include <vector>

namespace whofreed::elf {
namespace {

constexpr uint64_t kClassTag = 0x02;
constexpr uint64_t kStructureTag = 0x13;
constexpr uint64_t kInlinedSubroutineTag = 0x1d;
constexpr uint64_t kSubprogramTag = 0x2e;

enum class Attribute : uint64_t {
  Name = 0x03,
  LowPc = 0x11,
  AbstractOrigin = 0x31,
  Specification = 0x47,
  Ranges = 0x55,
  LinkageName = 0x6e,
  StrOffsetsBase = 0x72,
};

// How a value is stored, and what it stands for.
struct Form {
  enum class Storage : uint8_t { Unsupported, Bytes, Number, Text, Block, InAbbreviation };
  enum class Meaning : uint8_t { Other, OffsetInUnit, Offset, StringOffset, StringIndex };

  Storage storage{};
  uint8_t bytes = 0;  // of the value, or of a block's length unless that is a number
  Meaning meaning{};
};

// Of 32-bit DWARF for a 64-bit machine. Those that lead into another file are left out.
constexpr auto kForms = [] {
  using enum Form::Storage;
  using enum Form::Meaning;
  std::array<Form, 0x2d> forms{};
  const auto set = [&](std::initializer_list<size_t> codes, Form form) {
    for (const size_t code : codes) forms[code] = form;
  };
  set({0x19}, {Bytes, 0});                        // flag_present
  set({0x0b, 0x0c, 0x29}, {Bytes, 1});            // data1, flag, addrx1
  set({0x05, 0x2a}, {Bytes, 2});                  // data2, addrx2
  set({0x2b}, {Bytes, 3});                        // addrx3
  set({0x06, 0x17, 0x1f, 0x2c}, {Bytes, 4});      // data4, sec_offset, line_strp, addrx4
  set({0x01, 0x07, 0x20}, {Bytes, 8});            // addr, data8, ref_sig8
  set({0x1e}, {Bytes, 16});                       // data16
  set({0x0d, 0x0f, 0x1b, 0x22, 0x23}, {Number});  // sdata, udata, addrx, loclistx, rnglistx
  set({0x21}, {InAbbreviation});                  // implicit_const
  set({0x09, 0x18}, {Block});                     // block, exprloc
  set({0x0a}, {Block, 1});                        // block1
  set({0x03}, {Block, 2});                        // block2
  set({0x04}, {Block, 4});                        // block4
  set({0x08}, {Text});                            // string
  set({0x0e}, {Bytes, 4, StringOffset});          // strp
  set({0x1a}, {Number, 0, StringIndex});          // strx
  set({0x10}, {Bytes, 4, Offset});                // ref_addr
  set({0x15}, {Number, 0, OffsetInUnit});         // ref_udata
  for (uint8_t step = 0; step < 4; ++step) {
    forms[0x11 + step] = {Bytes, static_cast<uint8_t>(1 << step), OffsetInUnit};  // ref1 to ref8
    forms[0x25 + step] = {Bytes, static_cast<uint8_t>(1 + step), StringIndex};    // strx1 to strx4
  }
  return forms;
}();

Form form_of(uint64_t code) { return code < kForms.size() ? kForms[code] : Form{}; }

// Gives zeros once it has failed.
class Cursor {
 public:
  explicit Cursor(std::span<const char> bytes, uint64_t offset = 0) : rest_(bytes) { take(offset); }

  [[nodiscard]] bool has_failed() const { return has_failed_; }
  [[nodiscard]] bool is_at_end() const { return rest_.empty(); }
  [[nodiscard]] const char* place() const { return rest_.data(); }

  void fail() {
    has_failed_ = true;
    rest_ = {};
  }

  std::span<const char> take(uint64_t count) {
    if (count > rest_.size()) fail();
    const std::span taken = rest_.first(has_failed_ ? 0 : count);
    rest_ = rest_.subspan(taken.size());
    return taken;
  }

  uint64_t integer(size_t bytes) {
    const std::span taken = take(bytes);
    uint64_t value = 0;
    for (size_t at = taken.size(); at-- > 0;) value = value << 8 | static_cast<uint8_t>(taken[at]);
    return value;
  }

  // LEB128.
  uint64_t number() {
    uint64_t value = 0;
    for (uint64_t shift = 0, byte = 0x80; (byte & 0x80) != 0; shift += 7) {
      byte = integer(1);
      value |= (byte & 0x7f) << shift % 64;
    }
    return value;
  }

  std::string_view text() {
    const std::string_view found = string_at(rest_, 0);
    take(found.size() + 1);
    return found;
  }

 private:
  std::span<const char> rest_;
  bool has_failed_ = false;
};

class Reader {
 public:
  explicit Reader(const ElfFile& file)
      : info_(section(file, ".debug_info")),
        abbreviations_(section(file, ".debug_abbrev")),
        strings_(section(file, ".debug_str")),
        string_offsets_(section(file, ".debug_str_offsets")) {}

  bool read(const std::function<void(const DwarfFunction&)>& visit) {
    Cursor units(info_);
    while (!units.is_at_end()) {
      unit_offset_ = units.place() - info_.data();
      Cursor unit(units.take(units.integer(4)));
      read_header(unit);
      for (size_t depth = 0; !unit.is_at_end();) read_entry(unit, depth, visit);
      if (unit.has_failed()) return false;
    }
    return !info_.empty();
  }

 private:
  struct Field {
    Attribute attribute;
    Form form;
  };

  struct Abbreviation {
    uint64_t tag = 0;
    bool has_children = false;
    size_t first_field = 0;
    size_t field_count = 0;
  };

  struct Value {
    Form::Meaning meaning{};
    uint64_t number = 0;
    std::string_view text;
  };

  static std::span<const char> section(const ElfFile& file, std::string_view name) {
    const Elf64_Shdr* header = file.section_named(name);
    return file.contents<char>(header != nullptr && (header->sh_flags & SHF_COMPRESSED) == 0 ? header
                                                                                             : nullptr);
  }

  void read_header(Cursor& unit) {
    constexpr uint64_t kCompileUnit = 1;
    constexpr uint64_t kTypeUnit = 2;
    constexpr uint64_t kPartialUnit = 3;
    constexpr uint64_t kTypeUnitsOwnBytes = 12;
    const uint64_t version = unit.integer(2);
    const uint64_t type = version == 5 ? unit.integer(1) : kCompileUnit;
    unit.take(version == 5 ? 1 : 0);  // the size of an address
    const bool has_abbreviations = read_abbreviations(Cursor(abbreviations_, unit.integer(4)));
    unit.take(version == 5 ? 0 : 1);
    unit.take(type == kTypeUnit ? kTypeUnitsOwnBytes : 0);
    if (version < 4 || version > 5 || type > kPartialUnit || !has_abbreviations) unit.fail();
  }

  bool read_abbreviations(Cursor table) {
    constexpr uint64_t kMostCodes = 1 << 16;
    by_code_.clear();
    fields_.clear();
    while (const uint64_t code = table.number()) {
      if (code >= kMostCodes) return false;
      by_code_.resize(std::max(by_code_.size(), code + 1));
      Abbreviation& abbreviation = by_code_[code] = {table.number(), table.integer(1) != 0, fields_.size()};
      for (;; ++abbreviation.field_count) {
        const Field field{Attribute{table.number()}, form_of(table.number())};
        if (field.attribute == Attribute{}) break;
        if (field.form.storage == Form::Storage::InAbbreviation) table.number();
        fields_.push_back(field);
      }
    }
    return !table.has_failed();
  }

  static Value read_value(Cursor& unit, Form form) {
    switch (form.storage) {
      case Form::Storage::Bytes:
        return {form.meaning, unit.integer(form.bytes)};
      case Form::Storage::Number:
        return {form.meaning, unit.number()};
      case Form::Storage::Text:
        return {.text = unit.text()};
      case Form::Storage::Block:
        unit.take(form.bytes != 0 ? unit.integer(form.bytes) : unit.number());
        break;
      case Form::Storage::Unsupported:
        unit.fail();
        break;
      case Form::Storage::InAbbreviation:
        break;
    }
    return {};
  }

  [[nodiscard]] std::string_view text_of(const Value& value) const {
    if (value.meaning == Form::Meaning::StringOffset) return string_at(strings_, value.number);
    if (value.meaning != Form::Meaning::StringIndex) return value.text;
    return string_at(strings_, Cursor(string_offsets_, first_string_offset_ + 4 * value.number).integer(4));
  }

  void describe(DwarfFunction& function, Attribute attribute, const Value& value) const {
    if (attribute == Attribute::Name) function.name = text_of(value);
    if (attribute == Attribute::LinkageName) function.symbol = text_of(value);
    if (attribute == Attribute::LowPc || attribute == Attribute::Ranges) function.has_code = true;
    if (attribute == Attribute::AbstractOrigin || attribute == Attribute::Specification)
      function.origin = value.number + (value.meaning == Form::Meaning::OffsetInUnit ? unit_offset_ : 0);
  }

  void read_entry(Cursor& unit, size_t& depth, const std::function<void(const DwarfFunction&)>& visit) {
    DwarfFunction function{.offset = static_cast<uint64_t>(unit.place() - info_.data()), .depth = depth};
    const uint64_t code = unit.number();
    if (code == 0) {
      depth -= depth > 0 ? 1 : 0;
      return;
    }
    if (code >= by_code_.size() || by_code_[code].tag == 0) return unit.fail();
    const Abbreviation& abbreviation = by_code_[code];
    function.is_inlined_copy = abbreviation.tag == kInlinedSubroutineTag;
    const bool is_function = function.is_inlined_copy || abbreviation.tag == kSubprogramTag;
    const bool is_class = abbreviation.tag == kClassTag || abbreviation.tag == kStructureTag;
    for (const Field& field :
         std::span(fields_).subspan(abbreviation.first_field, abbreviation.field_count)) {
      const Value value = read_value(unit, field.form);
      if (field.attribute == Attribute::StrOffsetsBase) first_string_offset_ = value.number;
      if (is_function || is_class) describe(function, field.attribute, value);
    }
    owners_.resize(depth + 1);
    function.owner = owners_.back();
    if (is_function) visit(function);
    if (!abbreviation.has_children) return;
    owners_.push_back(is_class ? function.name : "");
    ++depth;
  }

  std::span<const char> info_;
  std::span<const char> abbreviations_;
  std::span<const char> strings_;
  std::span<const char> string_offsets_;

  // Of the unit that is being read.
  uint64_t unit_offset_ = 0;
  uint64_t first_string_offset_ = 0;
  std::vector<Abbreviation> by_code_;
  std::vector<Field> fields_;
  std::vector<std::string_view> owners_;  // by depth
};

}  // namespace

bool for_each_dwarf_function(const ElfFile& file, const std::function<void(const DwarfFunction&)>& visit) {
  return Reader(file).read(visit);
}

}  // namespace whofreed::elf

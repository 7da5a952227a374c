// The bytes of a pack; docs/pack-format.md is the prose form.
//
// A pack is a Header and then entries: each an Entry, its name and its data.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace whofreed::pack {

inline constexpr std::array<char, 8> kMagic{'W', 'H', 'O', 'F', 'P', 'A', 'C', 'K'};
inline constexpr uint32_t kVersion = 1;
inline constexpr std::string_view kFileSuffix = ".wfpack";
inline constexpr uint32_t kMaxName = 8192;
inline constexpr uint64_t kMaxSymbolsSize = uint64_t{1} << 30;
// Data that compresses better is padded, so that a small pack cannot fill the memory.
inline constexpr uint64_t kMaxRatio = 64;

struct Header {
  std::array<char, 8> magic = kMagic;
  uint32_t version = kVersion;
  uint32_t unused = 0;
};

enum class Type : uint32_t {
  Trace = 1,  // a .wft file, compressed; the name is its path
  History,    // the history file of the Trace before it, as it is; or a name that says why there is none
  Problem,    // the name is a sentence on something that could not be packed
  Symbols,    // compressed; the last entry
};

struct Entry {
  Type type{};
  uint32_t name_size = 0;
  uint64_t data_size = 0;
  uint64_t unpacked_size = 0;
  // Of a Trace, in nanoseconds since the epoch.
  uint64_t modified_at = 0;
  uint64_t running_at = 0;  // 0 unless its process was running when it was packed
};

static_assert(sizeof(Header) == 16 && sizeof(Entry) == 40);

}  // namespace whofreed::pack

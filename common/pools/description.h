// What a pool description says; docs/pools.md is the prose form. Unlike the rest of common/, this allocates.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/trace_format.h"

namespace whofreed::pools {

// Where a call has one of its values.
struct Argument {
  static constexpr int8_t kAbsent = -1;
  static constexpr int8_t kLimit = 16;

  // Among the integer and pointer arguments, `this` and a hidden result pointer included.
  int8_t position = kAbsent;
  bool is_32_bits = false;

  [[nodiscard]] bool is_given() const { return position != kAbsent; }
};

// What a function returns when it has done its job.
struct Success {
  enum class Test : uint8_t { Always, IntEquals, BoolEquals };

  Test test = Test::Always;
  int32_t value = 0;
};

// All that a hook needs to know about a call. Plain data.
struct Convention {
  trace::PoolRole role{};
  Argument pool;   // the instance
  Argument size;   // absent if it is not known
  Argument count;  // multiplies `size`
  Argument block;  // `ptr`: what a free or realloc is given
  Argument place;  // `*ptr`: where the new block is stored, and, without `block`, where the old one is read
  uint16_t place_offset = 0;  // `*ptr+8`
  Success success;

  [[nodiscard]] bool gives_block() const {
    return role == trace::PoolRole::Alloc || role == trace::PoolRole::Realloc;
  }
  [[nodiscard]] bool takes_block() const {
    return role == trace::PoolRole::Free || role == trace::PoolRole::Realloc;
  }
  [[nodiscard]] bool has_status() const { return success.test != Success::Test::Always; }
};

// What an argument is called in a description.
enum class Word : uint8_t { Other, Pool, Size, Count, Block, Place, Float };

struct Signature {
  std::string name;                // as written: a source name, a symbol, or an offset
  std::optional<uint64_t> offset;  // an address in the module's file, for a stripped one
  Convention convention;
  std::vector<Word> words;  // one for each argument written, to tell overloads apart
  bool has_more = false;    // they end in `...`
  std::string text;         // all of it, as written
};

enum class Handles : uint8_t {
  No,
  Wide,    // blocks are 64-bit numbers, not addresses: they have no inside and lie in no chunk
  Narrow,  // the same with 32 bits
};

// Whether calls bypass a function, and so its hook.
enum class Inlining : uint8_t { Unknown, None, Some };

struct Pool {
  std::string name;
  std::string origin;                // "file:line"; empty for a built-in one
  std::vector<std::string> modules;  // globs; empty for all
  std::vector<Signature> functions;
  Handles handles = Handles::No;
  Inlining inlining = Inlining::Unknown;
  bool passes_foreign = false;  // its free accepts pointers that it never handed out
  bool is_heap = false;         // a malloc, or a new and delete, that a module defines for itself
  bool was_asked_for = false;   // by file or by name, not merely on by default
};

struct Descriptions {
  std::vector<Pool> pools;
  std::string problem;    // one line with file, line and cause; `pools` then has only the default ones
  std::string selection;  // as given, with absolute paths, for descendants
};

// The default pools and those of `selection`: the value of WHOFREED_POOLS, which lists files and built-in
// names between colons. "no-NAME" leaves a built-in one out, and "none" all default ones.
Descriptions load_descriptions(std::string_view selection);

// The value of kPoolTextsVariable, from which load_descriptions takes the files of a Descriptions::selection
// without reading them. It leaves out those that do not fit a variable.
std::string pack_files(std::string_view selection);

}  // namespace whofreed::pools

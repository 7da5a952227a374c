// What the files of modules have said. A pack holds this in their place.
#pragma once

#include <map>
#include <optional>
#include <tuple>

#include "analyzer/gpu/architecture.h"
#include "analyzer/pools/near_names.h"
#include "analyzer/symbols/frame.h"
#include "analyzer/symbols/inlined_copies.h"

namespace whofreed::report {

// What is more than this is cut off when it is looked up, and refused in a pack.
inline constexpr size_t kMaxSymbolText = 16 << 10;
inline constexpr size_t kMaxInlinedFrames = 512;
inline constexpr size_t kMaxTailCalls = 5;

struct TailCall {
  uint64_t address = 0;
  bool exact = false;  // the address is the jump's; otherwise only the function is certain
};

// Offsets are addresses in the module's file.
struct Answers {
  bool has_file = false;
  bool has_debug_info = false;
  uint64_t built_at = 0;              // nanoseconds since the epoch
  std::string real_path;              // as Frame::real_module
  std::vector<std::string> problems;  // sentences

  std::map<uint64_t, std::vector<Frame>> frames;
  std::map<std::pair<uint64_t, std::string>, std::vector<TailCall>> tail_calls;
  std::map<uint64_t, std::string> symbols;
  std::map<InlineQuery, std::vector<std::string>> inlined_into;
  std::map<std::optional<uint64_t>, Architectures> architectures;
  std::map<std::string, RankedNames> near_names;
};

// Path and build id; without a build id, also size and time.
using ModuleKey = std::tuple<std::string, std::string, uint64_t, uint64_t>;

struct PackedSymbols {
  std::map<ModuleKey, Answers> modules;

  // Of two that were resolved with different files, the one with more to say wins.
  void add(const ModuleKey& key, Answers answers);
  void merge(PackedSymbols other);
};

}  // namespace whofreed::report

// The entries of Valgrind's suppression files that can hide a finding; docs/ci.md has the rules.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "common/trace_format.h"

namespace whofreed::report {

struct Suppression {
  enum class Type {
    Free,  // these three are Memcheck's
    Leak,
    Addr,
    Own,  // whofreed:KIND
  };
  struct Location {
    enum class By { Function, Object, Source, AnyFrames };
    By by{};
    std::string glob;
    int line = 0;  // of a Source; 0 for any
  };

  std::string name;
  std::string file;
  size_t line = 0;
  Type type{};
  trace::Kind kind{};  // of an Own
  bool matches_direct = true;
  bool matches_indirect = true;
  std::vector<Location> locations;  // innermost first

  [[nodiscard]] bool is_for_leaks() const { return type == Type::Leak || kind == trace::Kind::Leak; }
};

// Entries for other tools, or for errors that whofreed does not look for, are left out. Both throw
// std::runtime_error with the file, the line and what is wrong.
std::vector<Suppression> parse_suppressions(std::string_view text, const std::string& file);
std::vector<Suppression> read_suppressions(const std::string& file);

}  // namespace whofreed::report

// What a function's name and parameter types suggest about it.
#pragma once

#include <optional>

#include "analyzer/pools/functions.h"
#include "common/trace_format.h"

namespace whofreed::report {

struct Guess {
  std::string family;  // the name without its verb, which a pool's functions share
  trace::PoolRole role;
  bool is_sure_verb;  // as "alloc" is, and "get" is not
  std::string name;
  std::vector<std::string_view> words;  // empty for a C function, whose symbol has no types
};

std::optional<Guess> guess_role(const DefinedFunction& function);

// Whether it has a word such as "arena" in it.
bool names_a_pool(std::string_view name);

// "BFCArena::get_block" gives bfc, arena, get and block.
std::vector<std::string> words_of(std::string_view name);

}  // namespace whofreed::report

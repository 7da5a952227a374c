#pragma once

#include "common/pools/description.h"
#include "common/pools/names.h"

namespace whofreed::pools {

// One named function of a description, prepared for comparing with symbols.
class Target {
 public:
  Target(const Pool& its_pool, const Signature& its_function);

  // What leading_name gives for each symbol that can match.
  [[nodiscard]] std::string_view leading() const { return leading_; }
  // Whether the name can be a symbol as it stands, and whether it can be a mangled symbol's source name.
  [[nodiscard]] bool is_symbol() const { return is_symbol_; }
  [[nodiscard]] bool is_source_name() const { return !canonical_.empty(); }

  // Rules out most symbols without demangling them.
  [[nodiscard]] bool may_be_source_of(std::string_view symbol) const;
  [[nodiscard]] bool names(const SourceName& source) const;

  // Symbols that a library exports if it exports the function's class.
  [[nodiscard]] std::vector<std::string> class_symbols() const;

  const Pool* pool;
  const Signature* function;

 private:
  std::string leading_;
  std::string canonical_;
  std::vector<std::string> identifiers_;  // its scopes and its own name, each after its length
  bool is_symbol_;
};

}  // namespace whofreed::pools

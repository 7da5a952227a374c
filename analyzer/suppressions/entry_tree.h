#pragma once

#include <map>
#include <span>
#include <string_view>
#include <tuple>
#include <vector>

#include "analyzer/suppressions/context.h"
#include "analyzer/suppressions/suppression.h"

namespace whofreed::report {

// The entries by their locations, innermost first. A generated file has one for each finding, so a stack is
// held only against those that have matched it so far. They must outlive this.
class EntryTree {
 public:
  explicit EntryTree(std::span<const Suppression> entries);

  // The indexes of the entries whose locations describe the innermost callers, in no order.
  [[nodiscard]] std::vector<size_t> matching(const std::vector<Caller>& callers) const;

 private:
  struct Node {
    const Suppression::Location* location = nullptr;  // that leads here; null for the root
    std::vector<size_t> entries;                      // that end here
    std::vector<size_t> patterns;                     // the children that no look-up of a symbol finds
  };

  // Those that may match one of the callers.
  [[nodiscard]] std::vector<size_t> children_to_try(size_t node, std::span<const Caller> callers) const;

  std::vector<Node> nodes_;
  // By parent, and by the three parts of a location.
  std::map<std::tuple<size_t, Suppression::Location::By, std::string_view, int>, size_t> children_;
};

}  // namespace whofreed::report

#include "analyzer/suppressions/entry_tree.h"

#include <algorithm>

#include "analyzer/prose.h"
#include "common/pools/text.h"

namespace whofreed::report {
namespace {

using pools::matches_glob;
using By = Suppression::Location::By;

// Whether it matches just the callers that have this very symbol.
bool is_plain_symbol(const Suppression::Location& location) {
  return location.by == By::Function && location.glob.find_first_of("*?[:(") == std::string::npos;
}

bool matches_any(std::string_view glob, const std::vector<std::string>& names) {
  return std::any_of(names.begin(), names.end(), [&](auto& name) { return matches_glob(glob, name); });
}

bool matches(const Suppression::Location& location, const Caller& caller) {
  const std::string& glob = location.glob;
  const Frame* frame = caller.frame;
  if (location.by == By::Object)
    return matches_any(glob, caller.objects) || (frame == nullptr && contains(glob, "vgpreload"));
  if (location.by == By::Source) {
    if (frame == nullptr) return matches_glob(glob, "vg_replace_malloc.c");
    return (location.line == 0 || location.line == frame->line) &&
           (matches_glob(glob, frame->file.empty() ? "???" : base_name(frame->file)) ||
            (contains(glob, "/") && matches_glob(glob, frame->file)));
  }
  if (matches_any(glob, caller.functions)) return true;
  // No symbol has these, so the source name must be meant.
  return frame != nullptr && (contains(glob, "::") || contains(glob, "(")) &&
         (matches_glob(glob, frame->function) || matches_glob(glob, frame->bare_function));
}

// How many callers some locations can account for, in rising order.
using Lengths = std::vector<size_t>;

// Those that one more location can match.
std::span<const Caller> next_callers(const Lengths& lengths, std::span<const Caller> callers) {
  size_t last = lengths.back();
  while (last < callers.size() && callers[last].is_optional) ++last;
  return callers.first(std::min(last + 1, callers.size())).subspan(lengths.front());
}

Lengths extended(const Lengths& lengths, const Suppression::Location& location,
                 const std::vector<Caller>& callers) {
  Lengths next;
  if (location.by == By::AnyFrames) {
    for (size_t length = lengths.front(); length <= callers.size(); ++length) next.push_back(length);
    return next;
  }
  size_t untried = 0;
  for (const size_t length : lengths) {
    for (size_t i = std::max(length, untried); i < callers.size(); ++i) {
      untried = i + 1;
      if (matches(location, callers[i])) next.push_back(i + 1);
      if (!callers[i].is_optional) break;
    }
  }
  return next;
}

}  // namespace

EntryTree::EntryTree(std::span<const Suppression> entries) : nodes_(1) {
  for (size_t index = 0; index < entries.size(); ++index) {
    size_t node = 0;
    for (const Suppression::Location& location : entries[index].locations) {
      const auto [child, is_new] =
          children_.try_emplace({node, location.by, location.glob, location.line}, nodes_.size());
      if (is_new) nodes_.push_back({&location});
      if (is_new && !is_plain_symbol(location)) nodes_[node].patterns.push_back(child->second);
      node = child->second;
    }
    nodes_[node].entries.push_back(index);
  }
}

std::vector<size_t> EntryTree::children_to_try(size_t node, std::span<const Caller> callers) const {
  std::vector<size_t> children = nodes_[node].patterns;
  for (const Caller& caller : callers) {
    for (const std::string& symbol : caller.functions) {
      const auto child = children_.find({node, By::Function, symbol, 0});
      if (child != children_.end()) children.push_back(child->second);
    }
  }
  std::sort(children.begin(), children.end());
  children.erase(std::unique(children.begin(), children.end()), children.end());
  return children;
}

std::vector<size_t> EntryTree::matching(const std::vector<Caller>& callers) const {
  std::vector<size_t> found;
  for (std::vector<std::pair<size_t, Lengths>> reached{{0, {0}}}; !reached.empty();) {
    const auto [node, lengths] = std::move(reached.back());
    reached.pop_back();
    found.insert(found.end(), nodes_[node].entries.begin(), nodes_[node].entries.end());
    for (const size_t child : children_to_try(node, next_callers(lengths, callers))) {
      Lengths longer = extended(lengths, *nodes_[child].location, callers);
      if (!longer.empty()) reached.emplace_back(child, std::move(longer));
    }
  }
  return found;
}

}  // namespace whofreed::report

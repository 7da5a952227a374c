#pragma once

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "analyzer/findings/finding.h"

namespace whofreed::report {

// A stable sort. Findings are large, so it moves only those that are out of place, and each of them once.
template <typename KeyOf>
void sort_by(std::span<Finding> findings, KeyOf key_of) {
  std::vector<std::pair<std::invoke_result_t<KeyOf, const Finding&>, size_t>> sources;
  sources.reserve(findings.size());
  for (const Finding& finding : findings) sources.emplace_back(key_of(finding), sources.size());
  std::sort(sources.begin(), sources.end());
  for (size_t start = 0; start < findings.size(); ++start) {
    for (size_t to = start; sources[to].second != to;) {
      const size_t from = std::exchange(sources[to].second, to);
      if (from == start) break;
      std::swap(findings[to], findings[from]);
      to = from;
    }
  }
}

}  // namespace whofreed::report

#include "analyzer/jobs/ranks.h"

#include <fmt/core.h>

#include "analyzer/prose.h"

namespace whofreed::report {

std::string describe(const Ranks& ranks) {
  constexpr size_t kRangesShown = 8;
  std::string list;
  size_t next = 0;
  for (size_t shown = 0; next < ranks.size() && shown < kRangesShown; ++shown) {
    const size_t first = next++;
    while (next < ranks.size() && ranks[next] == ranks[next - 1] + 1) ++next;
    list += fmt::format("{}{}", shown > 0 ? "," : "", ranks[first]);
    if (next > first + 1) list += fmt::format("-{}", ranks[next - 1]);
  }
  if (next < ranks.size()) return fmt::format("{} ({},...)", counted(ranks.size(), "rank"), list);
  return (ranks.size() == 1 ? "rank " : "ranks ") + list;
}

std::string rank_suffix(const Process& process) {
  return process.has_rank() ? fmt::format(", rank {}", process.rank()) : "";
}

}  // namespace whofreed::report

#include <fmt/core.h>

#include "analyzer/prose.h"
#include "analyzer/render/text/sections.h"

namespace whofreed::report {
namespace {

constexpr size_t kLiveRowsShown = 10;
constexpr size_t kGrowingSitesShown = 5;
constexpr size_t kOwnFramesOfGrowth = 3;

// "+1.2 MiB"
std::string difference(int64_t bytes) {
  if (bytes == 0) return "0";
  const auto amount = static_cast<uint64_t>(bytes);
  return bytes > 0 ? '+' + byte_size(amount) : '-' + byte_size(-amount);
}

std::string time_between(uint64_t from, uint64_t to) { return duration(to - std::min(from, to)); }

std::string occasion_of(const LiveMemory& memory) {
  const trace::Snapshots& snapshots = memory.snapshots;
  const std::string sums =
      memory.processes > 1 ? fmt::format("; sums over {}", counted(memory.processes, "process")) : "";
  if (snapshots.taken == 1) return fmt::format(" (at the only snapshot{})", sums);
  return fmt::format(" (at the latest of {}: {} after the previous, {} after the first{})",
                     counted(snapshots.taken, "snapshot"),
                     time_between(snapshots.previous_at, snapshots.latest_at),
                     time_between(snapshots.first_at, snapshots.latest_at), sums);
}

void write_live_rows(Page& page, std::string_view title, const std::vector<LiveBlocks>& rows) {
  if (rows.empty()) return;
  page.table(title, {{"live", 12}, {"blocks", 13}, {"since previous", 16}, {"since first", 14}});
  write_some(page, rows, page.room_for(kLiveRowsShown), [&](const LiveBlocks& row) {
    const std::string pool = row.allocator == "heap" ? "" : fmt::format(" ({})", row.allocator);
    page.row(2, row.alloc ? describe_site(page.display(), *row.alloc->stack) + pool : row.allocator,
             {byte_size(row.latest.bytes), with_commas(row.latest.blocks), difference(row.since_previous()),
              difference(row.since_first())});
  });
}

void write_growth(Page& page, const LiveMemory& memory) {
  std::vector<const LiveBlocks*> grown;
  for (const LiveBlocks& site : memory.sites) {
    if (site.since_first() > 0 || site.since_previous() > 0) grown.push_back(&site);
  }
  const auto growth = [](const LiveBlocks* site) {
    return std::max(site->since_first(), site->since_previous());
  };
  std::stable_sort(grown.begin(), grown.end(), [&](auto* a, auto* b) { return growth(a) > growth(b); });
  page.gap();
  page.line(0, {{"What grew", Style::Strong}, {grown.empty() ? ": no site" : ""}});
  write_some(page, grown, page.room_for(kGrowingSitesShown), [&](const LiveBlocks* grower) {
    const LiveBlocks& site = *grower;
    page.line(2, {{difference(site.since_first()), Style::Strong},
                  {fmt::format(" since the first snapshot, {} since the previous; rose {}. {} from {}:",
                               difference(site.since_previous()), counted(site.rises, "time"),
                               site.allocator == "heap" ? "Blocks" : "Blocks of " + site.allocator,
                               site.alloc->function)}});
    page.stack(*site.alloc->stack, kOwnFramesOfGrowth);
  });
}

}  // namespace

void write_live_memory(Page& page, const LiveMemory& memory) {
  if (memory.processes == 0) return;
  write_title(page, "Live memory", occasion_of(memory));
  write_live_rows(page, "By allocator", memory.allocators);
  write_live_rows(page, "By site", memory.sites);
  if (memory.snapshots.taken > 1) write_growth(page, memory);
}

}  // namespace whofreed::report

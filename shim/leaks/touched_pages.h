// Which pages can hold something that the program wrote. Reading the others would bring them in, and a
// mapping may have terabytes of them.
#pragma once

#include <array>
#include <span>

#include "shim/base/address_range.h"
#include "shim/base/kernel.h"

namespace whofreed::leaks {

struct PageRun : AddressRange {
  bool is_resident = true;  // otherwise swapped out, or a marker that faults
};

class TouchedPages {
 public:
  TouchedPages();

  // Whether a private mapping's pages are told from those of its file, and its size costs no time.
  [[nodiscard]] bool is_exact() const { return way_ == Way::Query; }
  // False if the kernel has not answered some question.
  [[nodiscard]] bool is_whole() const { return way_ != Way::None; }

  // `pages` is part of one mapping. They come in order.
  template <typename Visit>
  void for_each_run(AddressRange pages, bool is_shared, Visit visit) {
    while (!pages.is_empty()) {
      std::array<PageRun, kRunsAtOnce> room;
      for (const PageRun& run : take_runs(pages, is_shared, room)) visit(run);
    }
  }

 private:
  static constexpr size_t kRunsAtOnce = 64;

  // Linux 6.7 has the query. A process that has dropped its privileges may not open its page map.
  enum class Way : uint8_t { Query, PageMap, Residence, None };

  // These move the start of `pages` past what they have looked at.
  std::span<PageRun> take_runs(AddressRange& pages, bool is_shared, std::span<PageRun> room);
  long query(AddressRange& pages, bool is_shared, std::span<PageRun> room) const;
  long read_page_map(AddressRange& pages, bool is_shared, std::span<PageRun> room) const;

  File page_map_;
  Way way_ = Way::Query;
};

}  // namespace whofreed::leaks

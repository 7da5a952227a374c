// Reads the program's memory without a fault, and without bringing in a page. The threads must be still.
#pragma once

#include <span>

#include "shim/base/page_vector.h"
#include "shim/leaks/touched_pages.h"

namespace whofreed::leaks {

using Words = std::span<const uintptr_t>;

// The aligned words that lie wholly in `range`.
inline AddressRange whole_words(AddressRange range) {
  return {round_up(range.start, sizeof(uintptr_t)), round_down(range.end, sizeof(uintptr_t))};
}

inline Words words_in(AddressRange range) {
  range = whole_words(range);
  return {pointer_to<uintptr_t>(range.start), range.size() / sizeof(uintptr_t)};
}

// A mapping that the program may have stored pointers in.
struct Area : AddressRange {
  bool is_readable;
  bool is_shared;

  [[nodiscard]] bool is_plain() const { return is_readable && !is_shared; }
};

class AddressSpace {
 public:
  AddressSpace();

  // False if something that may hold pointers could not be listed or looked at.
  [[nodiscard]] bool is_whole() const { return is_listed_ && !areas_.has_dropped() && touched_.is_whole(); }

  // Empty if there is none at `address`.
  [[nodiscard]] Area area_at(uintptr_t address) const;
  [[nodiscard]] AddressRange first_stack() const { return first_stack_; }
  [[nodiscard]] AddressRange break_area() const { return break_area_; }

  // Calls `visit(words, address)` for the touched parts of `range`, in order. The words may be a copy.
  template <typename Visit>
  void read(AddressRange range, Visit visit) {
    for (const Area* area = first_ending_after(range.start); area != areas_.end() && area->start < range.end;
         ++area) {
      const AddressRange pages{round_down(range.start, kPageSize), round_up(range.end, kPageSize)};
      touched_.for_each_run(area->within(pages), area->is_shared, [&](const PageRun& run) {
        const AddressRange part = whole_words(run.within(range));
        if (part.is_empty()) return;
        if (area->is_readable && !memory_.is_open() && !run.is_resident) return;  // past the end of its file
        if (run.is_resident && (area->is_plain() || (area->is_readable && !memory_.is_open())))
          return visit(words_in(part), part.start);
        for (AddressRange left = part; !left.is_empty();) {
          const uintptr_t address = left.start;
          visit(copy_next_page(left), address);
        }
      });
    }
  }

 private:
  [[nodiscard]] const Area* first_ending_after(uintptr_t address) const;
  // Takes it off `range`. Empty if it cannot be read.
  Words copy_next_page(AddressRange& range);

  TouchedPages touched_;
  File memory_;  // gives an error for a fault, and reads what the program has protected
  PageVector<Area> areas_;
  AddressRange first_stack_;
  AddressRange break_area_;
  bool is_listed_ = false;
  std::array<uintptr_t, kPageSize / sizeof(uintptr_t)> copy_;
};

}  // namespace whofreed::leaks

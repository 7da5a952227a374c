#include "shim/leaks/foreign_frees.h"

#include <algorithm>
#include <array>

#include "shim/leaks/imports.h"

namespace whofreed::leaks {
namespace {

bool sounds_like_release(std::string_view name) {
  constexpr std::array<std::string_view, 6> kParts{"free",    "delete",  "realloc",
                                                   "dallocx", "rallocx", "destroy"};
  return std::any_of(kParts.begin(), kParts.end(),
                     [&](std::string_view part) { return name.find(part) != std::string_view::npos; });
}

}  // namespace

bool may_free_unseen(const link_map& allocator) {
  const DynamicSection offered(allocator);
  const DynamicSection watched(shim_object());
  return is_any_imported([&](std::string_view name) {
    return offered.definition(name) != nullptr && watched.definition(name) == nullptr &&
           sounds_like_release(name);
  });
}

}  // namespace whofreed::leaks

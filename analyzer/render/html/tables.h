#pragma once

#include <map>

#include "analyzer/render/json/parts.h"
#include "analyzer/render/text/page.h"

namespace whofreed::report {

// What the page's data has once, and refers to by index. All its text is made printable on the way in.
class HtmlTables {
 public:
  size_t text(std::string_view bytes);
  size_t stack(const Page& page, const Stack& stack);
  // As [first, last] pairs, since a job has thousands.
  size_t ranks(const Ranks& ranks);

  void move_into(Json& data);

 private:
  template <typename Key>
  struct Table {
    std::map<Key, size_t, std::less<>> indexes;
    std::vector<Json> items;

    template <typename Probe, typename Make>
    size_t index_of(const Probe& key, Make make) {
      if (const auto known = indexes.find(key); known != indexes.end()) return known->second;
      items.push_back(make());
      return indexes[Key(key)] = items.size() - 1;
    }
  };

  size_t frame(const Page& page, const Frame& frame, bool is_own);

  Table<std::string> texts_;
  Table<std::pair<const Frame*, bool>> frames_;
  Table<const Stack*> stacks_;
  Table<std::vector<std::pair<int, int>>> rank_sets_;
};

}  // namespace whofreed::report

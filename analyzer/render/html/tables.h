#pragma once

#include <map>

#include <unordered_map>
#include "analyzer/render/html/page_data.h"
#include "analyzer/render/json/parts.h"

namespace whofreed::report {

// What the page's data has once, and refers to by index. All its text is made printable on the way in.
class HtmlTables {
 public:
  explicit HtmlTables(const Display& display) : display_(display) {}

  size_t text(std::string_view bytes);
  size_t stack(const Stack& stack);
  // As [first, last] pairs, since a job has thousands.
  size_t ranks(const Ranks& ranks);

  void write_to(PageData& data) const;

 private:
  template <typename Indexes>
  struct Table {
    Indexes indexes;
    std::vector<std::string> items;  // as JSON

    template <typename Make>
    size_t index_of(Indexes::key_type key, Make make) {
      const auto [entry, is_new] = indexes.try_emplace(std::move(key), items.size());
      if (is_new) items.push_back(one_line(make()));
      return entry->second;
    }
  };

  size_t frame(const Frame& frame, bool is_own);

  const Display& display_;
  Table<std::unordered_map<std::string, size_t>> texts_;
  Table<std::map<std::pair<const Frame*, bool>, size_t>> frames_;
  Table<std::unordered_map<const Stack*, size_t>> stacks_;
  Table<std::map<std::vector<std::pair<int, int>>, size_t>> rank_sets_;
};

}  // namespace whofreed::report

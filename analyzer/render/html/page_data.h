#pragma once

#include <string_view>
#include <utility>

#include "analyzer/prose.h"
#include "analyzer/render/json/writer.h"

namespace whofreed::report {

// Writes the one JSON object that the page's scripts read. With no "<" in it, it can neither end its element
// nor open another.
class PageData {
 public:
  explicit PageData(Output& out) : out_(out) {}

  void put(std::string_view key, const Json& value) {
    begin_field(key);
    write(one_line(value));
  }

  // `convert` gives the text of an item's JSON.
  template <typename Items, typename Convert>
  void put_array(std::string_view key, const Items& items, Convert convert) {
    begin_field(key);
    out_ << "[";
    for (std::string_view comma; const auto& item : items) {
      out_ << std::exchange(comma, ",");
      write(convert(item));
    }
    out_ << "]";
  }

  void finish() { out_ << "}"; }

 private:
  void begin_field(std::string_view key) {
    out_ << std::exchange(before_field_, ",") << "\"" << key << "\":";
  }
  void write(std::string_view json) { out_ << replaced(json, "<", "\\u003c"); }

  Output& out_;
  std::string_view before_field_ = "{";
};

}  // namespace whofreed::report

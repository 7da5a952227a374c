// JSON of any length. A tree takes ten times its text, so only one item of a long list is a tree at a time.
#pragma once

#include <map>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "analyzer/output.h"

namespace whofreed::report {

using Json = nlohmann::ordered_json;

template <typename Items, typename Convert, typename... More>
Json array_of(const Items& items, Convert convert, More&... more) {
  Json array = Json::array();
  for (const auto& item : items) array.push_back(convert(item, more...));
  return array;
}

// All ASCII, so that it is harmless on a terminal too.
std::string one_line(const Json& json);

// Stands for `json` in a tree that goes to a JsonWriter. It is cheap to copy, and is written on one line.
Json frozen(const Json& json);

// For values that repeat, such as frames.
template <typename Key>
class FrozenValues {
 public:
  template <typename Make>
  const Json& at(const Key& key, Make make) {
    Json& value = values_[key];
    if (value.is_null()) value = frozen(make());
    return value;
  }

 private:
  std::map<Key, Json> values_;
};

// Writes an indented document. Each `key` is a plain word; outside an object it is empty.
class JsonWriter {
 public:
  explicit JsonWriter(Output& out) : out_(out) {}

  void begin_object(std::string_view key = {}) { begin(key, "{", "}"); }
  void begin_array(std::string_view key) { begin(key, "[", "]"); }
  void end();

  void put(std::string_view key, const Json& value);
  void put_fields(const Json& object);

  template <typename Items, typename Convert, typename... More>
  void put_array(std::string_view key, const Items& items, Convert convert, More&... more) {
    begin_array(key);
    for (const auto& item : items) put({}, convert(item, more...));
    end();
  }

 private:
  void begin(std::string_view key, std::string_view opener, std::string_view closer);
  void begin_value(std::string_view key);

  Output& out_;
  std::vector<std::string_view> closers_;
  std::string new_line_ = "\n";  // with the indent
  bool follows_value_ = false;
};

}  // namespace whofreed::report

#include "analyzer/render/json/writer.h"

#include <functional>
#include <utility>

namespace whofreed::report {
namespace {

constexpr size_t kJsonIndent = 2;

}  // namespace

std::string one_line(const Json& json) { return json.dump(-1, ' ', true, Json::error_handler_t::replace); }

// JSON has no binary values, so that type is free to hold text.
Json frozen(const Json& json) {
  const std::string text = one_line(json);
  return Json::binary({text.begin(), text.end()});
}

void JsonWriter::begin_value(std::string_view key) {
  if (std::exchange(follows_value_, true)) out_ << ",";
  if (!closers_.empty()) out_ << new_line_;
  if (!key.empty()) out_ << "\"" << key << "\": ";
}

void JsonWriter::begin(std::string_view key, std::string_view opener, std::string_view closer) {
  begin_value(key);
  out_ << opener;
  closers_.push_back(closer);
  new_line_.append(kJsonIndent, ' ');
  follows_value_ = false;
}

void JsonWriter::end() {
  new_line_.resize(new_line_.size() - kJsonIndent);
  if (std::exchange(follows_value_, true)) out_ << new_line_;
  out_ << closers_.back();
  closers_.pop_back();
  if (closers_.empty()) out_ << "\n";
}

void JsonWriter::put(std::string_view key, const Json& value) {
  if (value.is_object()) {
    begin_object(key);
    put_fields(value);
    end();
  } else if (value.is_array()) {
    put_array(key, value, std::identity());
  } else if (value.is_binary()) {
    begin_value(key);
    out_ << std::string_view(reinterpret_cast<const char*>(value.get_binary().data()),
                             value.get_binary().size());
  } else {
    begin_value(key);
    out_ << one_line(value);
  }
}

void JsonWriter::put_fields(const Json& object) {
  for (const auto& [key, value] : object.get_ref<const Json::object_t&>()) put(key, value);
}

}  // namespace whofreed::report

#include "analyzer/trace/records.h"

#include "analyzer/trace/explosive_symbols.h"

namespace whofreed::report {

Records::Records(std::string_view bytes) {
  trace::Record record;
  while (end_ + sizeof(record) <= bytes.size()) {
    std::memcpy(&record, bytes.data() + end_, sizeof(record));
    if (record.size == 0 || record.size % trace::kRecordAlignment != 0 || record.size > bytes.size() - end_) {
      break;
    }
    entries_.push_back({static_cast<trace::Ref>(end_), record.type, bytes.substr(end_, record.size)});
    end_ += record.size;
  }
}

std::string_view Records::text(trace::Ref ref, size_t limit) const {
  const auto record = get<trace::Text>(ref);
  if (!record) return "";
  const std::string_view text = tail<trace::Text>(ref).substr(0, std::min<uint64_t>(record->length, limit));
  return is_explosive_symbol(text) ? "(a symbol too complex to show)" : text;
}

std::string_view Records::frames(trace::Ref ref) const {
  const auto record = get<trace::Stack>(ref);
  const std::string_view bytes = tail<trace::Stack>(ref);
  const size_t count = std::min<size_t>(record ? record->count : 0, bytes.size() / sizeof(trace::Frame));
  return bytes.substr(0, count * sizeof(trace::Frame));
}

std::string_view Records::bytes_of(trace::Ref ref, trace::Type type) const {
  if (ref == 0) return "";
  const auto found = std::partition_point(entries_.begin(), entries_.end(),
                                          [ref](const Entry& entry) { return entry.ref < ref; });
  return found != entries_.end() && found->ref == ref && found->type == type ? found->bytes : "";
}

}  // namespace whofreed::report

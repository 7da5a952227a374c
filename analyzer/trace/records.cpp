#include "analyzer/trace/records.h"

namespace whofreed::report {

Records::Records(std::string_view bytes) {
  trace::Record record;
  while (end_ + sizeof(record) <= bytes.size()) {
    std::memcpy(&record, bytes.data() + end_, sizeof(record));
    if (record.size == 0 || record.size % trace::kRecordAlignment != 0 || record.size > bytes.size() - end_) {
      break;
    }
    entries_.emplace_hint(entries_.end(), end_, Entry{record.type, bytes.substr(end_, record.size)});
    end_ += record.size;
  }
}

std::string_view Records::text(trace::Ref ref, size_t limit) const {
  const auto record = get<trace::Text>(ref);
  return record ? tail<trace::Text>(ref).substr(0, std::min<uint64_t>(record->length, limit)) : "";
}

std::string_view Records::bytes_of(trace::Ref ref, trace::Type type) const {
  const auto found = entries_.find(ref);
  return found != entries_.end() && found->second.type == type ? found->second.bytes : "";
}

}  // namespace whofreed::report

#include "tests/unit/analyzer/history_builder.h"

namespace whofreed::report {
namespace {

using history::Note;

std::string note(Note kind) { return {static_cast<char>(history::tag_of(kind))}; }
std::string with_length(const std::string& text) { return static_cast<char>(text.size()) + text; }

template <typename Header>
std::string in_whole_pages(const Header& header, const std::string& rest) {
  std::string bytes = std::string(reinterpret_cast<const char*>(&header), sizeof header) + rest;
  bytes.resize((bytes.size() + history::kPage - 1) / history::kPage * history::kPage);
  return bytes;
}

// It needs no record before it.
std::string event_records(const HistoryBuilder::Change& change, uint32_t thread) {
  const auto number = HistoryBuilder::number;
  constexpr int kTag = static_cast<int>(history::SiteForm::Expected) |
                       static_cast<int>(history::AddressForm::Whole) << history::kAddressFormShift |
                       static_cast<int>(history::SizeForm::Number) << history::kSizeFormShift;
  const std::string function = change.change == history::BlockChange::Alloc ? "take" : "give";
  return note(Note::Restart) + number(change.time) + note(Note::Thread) + number(thread) +  //
         note(Note::Action) + static_cast<char>(change.change) + with_length(change.allocator) +
         with_length(function) +                                                       //
         note(Note::Site) + number(0) + number(1 << 1) + number(history::kNewFrame) +  //
         number(history::zigzag(0x1234)) + static_cast<char>(kTag) +                   //
         std::string(reinterpret_cast<const char*>(&change.address), history::kAddressBytes) +
         number(change.size) + number(0);
}

}  // namespace

std::string HistoryBuilder::number(uint64_t value) {
  std::string bytes;
  for (; value >= 0x80; value >>= 7) bytes += static_cast<char>(value | 0x80);
  return bytes + static_cast<char>(value);
}

HistoryBuilder& HistoryBuilder::add(const Chunk& chunk) {
  std::string records = note(Note::Restart) + number(chunk.time) + note(Note::Balance) + with_length("heap") +
                        number(history::zigzag(chunk.heap_balance));
  for (const Change& change : chunk.changes) records += event_records(change, chunk.writer + 1);
  return add_raw({.writer = chunk.writer, .sequence = chunk.sequence}, records,
                 static_cast<uint32_t>(chunk.changes.size()));
}

HistoryBuilder& HistoryBuilder::add_raw(history::ChunkHeader chunk, const std::string& records,
                                        uint32_t events) {
  chunk.length = static_cast<uint32_t>(in_whole_pages(chunk, records).size());
  chunk.filled = history::ChunkHeader::fill(static_cast<uint32_t>(records.size()), events);
  chunks_ += in_whole_pages(chunk, records);
  return *this;
}

std::string HistoryBuilder::bytes() const { return in_whole_pages(header, "") + chunks_; }

}  // namespace whofreed::report

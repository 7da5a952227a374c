#include "analyzer/history/file.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "analyzer/file_format.h"
#include "analyzer/prose.h"

namespace whofreed::report {
namespace {

using history::ChunkHeader;

constexpr size_t kMaxChunks = size_t{1} << 22;
// A killed process may leave one unwritten chunk for each writer, which is short unless others came before
// it.
constexpr uint64_t kMaxEmptyBeyondChunks = uint64_t{64} << 20;
constexpr uint64_t kLargestCopied = uint64_t{256} << 20;

bool is_sound(const ChunkHeader& header) {
  return header.magic == history::kChunkMagic && header.length % history::kPage == 0 &&
         header.length <= history::kMaxChunk && header.bytes() + sizeof header <= header.length &&
         header.writer < history::kMaxWriters;
}

}  // namespace

std::string history_name(const Process& process) {
  return std::filesystem::path(process.file.name).replace_filename(base_name(process.history));
}

HistoryFile::HistoryFile(const Process& process) : bytes_(process.file.beside(process.history)) {
  read_header(process);
  find_chunks(is_limited() && process.ending.how == Ending::How::Running && bytes_.size() <= kLargestCopied);
  order_chunks();
}

void HistoryFile::read_header(const Process& process) {
  const auto header = bytes_.read_at<history::Header>(0);
  if (!header) throw std::runtime_error("was cut off before its first event");
  header_ = *header;
  if (header_.magic != history::kMagic) throw std::runtime_error("is not a whofreed history");
  require_format("history", header_.version, history::kVersion);
  if (header_.pid != process.pid || header_.started_at != process.record.started_at)
    throw std::runtime_error("is the history of another process");
  if (bytes_.size() > history::kMaxFileSize)
    throw std::runtime_error("is larger than the limit of " + byte_size(history::kMaxFileSize));
}

void HistoryFile::find_chunks(bool copies) {
  uint64_t passed_over = 0;
  for (uint64_t offset = history::kPage; const auto header = bytes_.read_at<ChunkHeader>(offset);) {
    if (!is_sound(*header)) {
      if (header->magic != decltype(header->magic){}) problem_ = "is damaged, so events are missing";
      offset += history::kPage;
      passed_over += history::kPage;
      if (passed_over <= offset - passed_over + kMaxEmptyBeyondChunks) continue;
      problem_ = fmt::format("was read only up to byte {}: {} of that hold no events", with_commas(offset),
                             byte_size(passed_over));
      return;
    }
    if (chunks_.size() == kMaxChunks)
      throw std::runtime_error(fmt::format("has more than the limit of {} chunks", with_commas(kMaxChunks)));
    Chunk chunk{*header, offset};
    if (copies) chunk.copy = records(chunk).value_or("");
    if (header->bytes() != 0 && !(copies && chunk.copy.empty())) chunks_.push_back(std::move(chunk));
    offset += header->length;
  }
}

void HistoryFile::order_chunks() {
  std::sort(chunks_.begin(), chunks_.end(), [](const Chunk& a, const Chunk& b) {
    return std::tie(a.header.writer, a.header.sequence) < std::tie(b.header.writer, b.header.sequence);
  });
  const auto are_same = [](const Chunk& a, const Chunk& b) {
    return a.header.writer == b.header.writer && a.header.sequence == b.header.sequence;
  };
  chunks_.erase(std::unique(chunks_.begin(), chunks_.end(), are_same), chunks_.end());
}

std::optional<std::string> HistoryFile::records(const Chunk& chunk) const {
  if (!chunk.copy.empty()) return chunk.copy;
  std::string records = bytes_.part(chunk.offset + sizeof chunk.header, chunk.header.bytes()).bytes();
  const auto now = bytes_.read_at<ChunkHeader>(chunk.offset);
  if (!now || now->writer != chunk.header.writer || now->sequence != chunk.header.sequence)
    return std::nullopt;
  return records;
}

uint64_t HistoryFile::skim(uint32_t chunk, ChunkDecoder::OnSite on_site) const {
  AllocatorNames allocators;
  ChunkDecoder decoder(allocators, epoch(), std::move(on_site));
  uint64_t time = 0;
  try {
    decoder.begin(chunk, records(chunks_[chunk]).value_or(""));
    BlockEvent event;
    for (time = decoder.time(); decoder.next(event);) time = event.time;
  } catch (const DamagedChunk&) {
    return time;
  }
  return time;
}

uint64_t HistoryFile::event_count() const {
  uint64_t count = 0;
  for (const Chunk& chunk : chunks_) count += chunk.header.events();
  return count;
}

}  // namespace whofreed::report

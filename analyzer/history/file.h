#pragma once

#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "analyzer/file_part.h"
#include "analyzer/history/decoder.h"

namespace whofreed::report {

// The chunks of one process's history. Every byte of them is untrusted.
class HistoryFile {
 public:
  struct Chunk {
    history::ChunkHeader header;
    uint64_t offset = 0;
    std::string copy;  // of its records, if a running process may soon replace them
  };

  // Throws std::runtime_error, which completes "<file> ...".
  explicit HistoryFile(const Process& process);

  // By writer, and then in their order.
  [[nodiscard]] const std::vector<Chunk>& chunks() const { return chunks_; }
  // Nothing if the chunk has been replaced since the file was opened.
  [[nodiscard]] std::optional<std::string> records(const Chunk& chunk) const;

  // These two go through one chunk, or as much of it as is sound.
  [[nodiscard]] uint64_t last_time(uint32_t chunk) const { return skim(chunk, {}); }
  void for_each_site(uint32_t chunk, ChunkDecoder::OnSite visit) const {
    std::ignore = skim(chunk, std::move(visit));
  }

  [[nodiscard]] uint64_t epoch() const { return header_.epoch; }
  [[nodiscard]] bool is_limited() const { return header_.limit != 0; }
  [[nodiscard]] uint64_t event_count() const;
  // Empty, or completes "<file> ...".
  [[nodiscard]] const std::string& problem() const { return problem_; }

 private:
  void read_header(const Process& process);
  void find_chunks(bool copies);
  void order_chunks();
  [[nodiscard]] uint64_t skim(uint32_t chunk, ChunkDecoder::OnSite on_site) const;

  FilePart bytes_;
  history::Header header_;
  std::vector<Chunk> chunks_;
  std::string problem_;
};

// Its path, for messages.
std::string history_name(const Process& process);

}  // namespace whofreed::report

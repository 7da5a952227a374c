#include "analyzer/pack/reader.h"

#include <fmt/core.h>
#include <zstd.h>

#include <optional>
#include <stdexcept>

#include "analyzer/file_format.h"
#include "analyzer/pack/symbols_encoding.h"
#include "analyzer/prose.h"

namespace whofreed::report {
namespace {

[[noreturn]] void fail_as_cut_off(const FilePart& file) {
  throw std::runtime_error(fmt::format("was cut off after {} bytes", file.size()));
}

void check_version(const FilePart& file) {
  const auto header = file.read_at<pack::Header>(0);
  if (!header) fail_as_cut_off(file);
  require_format("pack", header->version, pack::kVersion);
}

// Adds the entries before the symbols, and returns those.
PackedFile read_entries(const FilePart& file, TraceFiles& found) {
  std::shared_ptr<PackedFile> last_trace;
  for (uint64_t offset = sizeof(pack::Header);;) {
    const auto entry = file.read_at<pack::Entry>(offset);
    if (!entry) fail_as_cut_off(file);
    if (entry->type == pack::Type{} || entry->name_size > pack::kMaxName)
      throw std::runtime_error(fmt::format("is damaged from byte {} of {}", offset, file.size()));
    offset += sizeof(pack::Entry);
    std::string name = file.part(offset, entry->name_size).bytes();
    offset += entry->name_size;
    PackedFile packed{*entry, file.part(offset, entry->data_size)};
    offset += packed.data.size();

    // The start of a history is worth having.
    if (entry->type == pack::Type::History && last_trace) {
      last_trace->history = packed.data;
      last_trace->history_problem = name;
    }
    if (name.size() < entry->name_size || packed.data.size() < entry->data_size) fail_as_cut_off(file);
    if (entry->type == pack::Type::Symbols) return packed;
    if (entry->type == pack::Type::Problem) {
      found.problems.push_back(std::move(name));
    } else if (entry->type == pack::Type::Trace) {
      last_trace = std::make_shared<PackedFile>(std::move(packed));
      found.files.push_back({std::move(name), last_trace});
    }
  }
}

}  // namespace

std::string PackedFile::unpacked(uint64_t limit) const {
  if (entry.unpacked_size > limit || data.size() > ZSTD_compressBound(limit))
    throw std::runtime_error(fmt::format("has an entry of more than {}", byte_size(limit)));
  if (entry.unpacked_size > data.size() * pack::kMaxRatio)
    throw std::runtime_error(fmt::format("has an entry that grows more than {}-fold", pack::kMaxRatio));
  const std::string compressed = data.bytes();
  std::string bytes(entry.unpacked_size, '\0');
  const size_t unpadded = ZSTD_findFrameCompressedSize(compressed.data(), compressed.size());
  if (ZSTD_isError(unpadded) != 0 ||
      ZSTD_decompress(bytes.data(), bytes.size(), compressed.data(), unpadded) != bytes.size()) {
    throw std::runtime_error("was damaged after it was packed");
  }
  return bytes;
}

bool is_pack(const std::string& path) try {
  return FilePart(path).read_at<decltype(pack::Header::magic)>(0) == pack::kMagic;
} catch (const std::runtime_error&) {
  return false;  // reading it as a trace file names the cause
}

void read_pack(const std::string& path, const std::shared_ptr<PackedSymbols>& symbols, TraceFiles& found) {
  const size_t first = found.files.size();
  try {
    const FilePart file(path);
    check_version(file);
    symbols->merge(decode_symbols(read_entries(file, found).unpacked(pack::kMaxSymbolsSize)));
    for (size_t i = first; i < found.files.size(); ++i) found.files[i].symbols = symbols;
  } catch (const std::runtime_error& error) {
    found.problems.push_back(path + ' ' + error.what());
  }
}

}  // namespace whofreed::report

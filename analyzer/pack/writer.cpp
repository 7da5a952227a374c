#include "analyzer/pack/writer.h"

#include <fcntl.h>
#include <unistd.h>
#include <zstd.h>

#include <filesystem>
#include <memory>
#include <system_error>
#include <utility>

namespace whofreed::report {
namespace {

constexpr size_t kCopyStep = size_t{1} << 20;

std::string compressed(std::string_view bytes) {
  // Setting one up takes longer than compressing a rank's trace.
  static const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(),
                                                                            &ZSTD_freeCCtx);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
  std::string data(ZSTD_compressBound(bytes.size()), '\0');
  const size_t size = ZSTD_compress2(context.get(), data.data(), data.size(), bytes.data(), bytes.size());
  if (ZSTD_isError(size) != 0) throw std::runtime_error(ZSTD_getErrorName(size));
  data.resize(size);
  data.resize(std::max<uint64_t>(size, bytes.size() / pack::kMaxRatio + 1));
  return data;
}

}  // namespace

PackWriter::PackWriter(std::string path, bool replace) : path_(std::move(path)), draft_(path_) {
  std::error_code ignored;
  const auto there = std::filesystem::symlink_status(path_, ignored);
  if (exists(there) && !is_regular_file(there)) throw std::runtime_error(path_ + " is not a regular file");
  const int descriptor = replace ? mkostemp(draft_.append(".XXXXXX").data(), O_CLOEXEC)
                                 : open(draft_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  if (descriptor < 0 && errno == EEXIST)
    throw std::runtime_error(path_ + " exists; name another file with -o, or replace it with --force");
  if (descriptor < 0 || (file_ = fdopen(descriptor, "w")) == nullptr) fail();
  const pack::Header header;
  write(&header, sizeof(header));
}

PackWriter::~PackWriter() {
  if (file_ != nullptr) std::fclose(file_);
  if (!draft_.empty()) unlink(draft_.c_str());
}

void PackWriter::add_trace(std::string_view name, std::string_view bytes, uint64_t modified_at,
                           uint64_t running_at) {
  add_compressed({.type = pack::Type::Trace, .modified_at = modified_at, .running_at = running_at}, name,
                 bytes);
}

void PackWriter::add_history(const FilePart& history) {
  begin({.type = pack::Type::History, .data_size = history.size(), .unpacked_size = history.size()}, "");
  for (uint64_t done = 0; done < history.size(); done += kCopyStep) {
    const FilePart step = history.part(done, kCopyStep);
    std::string bytes = step.bytes();
    bytes.resize(step.size());  // a process that ends meanwhile may shorten its file
    write(bytes.data(), bytes.size());
  }
}

void PackWriter::add_missing_history(std::string_view reason) {
  begin({.type = pack::Type::History}, reason);
}

void PackWriter::add_problem(std::string_view sentence) { begin({.type = pack::Type::Problem}, sentence); }

const std::string& PackWriter::draft() {
  if (std::fflush(file_) != 0) fail();
  return draft_;
}

void PackWriter::finish(std::string_view symbols) {
  if (symbols.size() > pack::kMaxSymbolsSize) throw std::runtime_error("the symbols are too many for a pack");
  add_compressed({.type = pack::Type::Symbols}, "", symbols);
  if (std::fclose(std::exchange(file_, nullptr)) != 0 || std::rename(draft_.c_str(), path_.c_str()) != 0)
    fail();
  draft_.clear();
}

void PackWriter::add_compressed(pack::Entry entry, std::string_view name, std::string_view bytes) {
  const std::string data = compressed(bytes);
  entry.data_size = data.size();
  entry.unpacked_size = bytes.size();
  begin(entry, name);
  write(data.data(), data.size());
}

void PackWriter::begin(pack::Entry entry, std::string_view name) {
  entry.name_size = std::min<size_t>(name.size(), pack::kMaxName);
  write(&entry, sizeof(entry));
  write(name.data(), entry.name_size);
}

void PackWriter::write(const void* bytes, size_t size) {
  if (std::fwrite(bytes, 1, size, file_) != size) fail();
}

void PackWriter::fail() const {
  throw std::system_error(errno, std::generic_category(), "cannot write " + path_);
}

}  // namespace whofreed::report

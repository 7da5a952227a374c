#include <fmt/core.h>
#include <iconv.h>

#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include "analyzer/suppressions/suppression.h"

namespace whofreed::report {
namespace {

constexpr size_t kLargestFile = size_t{16} << 20;

// It may be a pipe, as from `<(cat *.supp)`.
std::string bytes_of(const std::string& file) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> in(std::fopen(file.c_str(), "rb"), &std::fclose);
  std::string bytes;
  for (std::array<char, 4096> part{}; in && std::feof(in.get()) == 0 && std::ferror(in.get()) == 0;) {
    bytes.append(part.data(), std::fread(part.data(), 1, part.size(), in.get()));
    if (bytes.size() > kLargestFile)
      throw std::runtime_error(fmt::format("{} is too large for a suppression file: over 16 MiB", file));
  }
  if (!in || std::ferror(in.get()) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot read the suppression file " + file);
  return bytes;
}

std::string from_utf16(std::string bytes, const std::string& file) {
  std::string text(2 * bytes.size(), '\0');
  char* in = bytes.data();
  char* out = text.data();
  size_t in_left = bytes.size();
  size_t out_left = text.size();
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  if (converter != reinterpret_cast<iconv_t>(-1)) {
    iconv(converter, &in, &in_left, &out, &out_left);
    iconv_close(converter);
  }
  if (in_left > 0) throw std::runtime_error(file + " cannot be read as UTF-16; save it as UTF-8");
  text.resize(text.size() - out_left);
  return text;
}

}  // namespace

std::vector<Suppression> read_suppressions(const std::string& file) {
  std::string text = bytes_of(file);
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) text = from_utf16(std::move(text), file);
  if (text.find('\0') != std::string::npos) {
    throw std::runtime_error(
        file + " is no suppression file: it is not text in UTF-8, or in UTF-16 with a byte-order mark");
  }
  return parse_suppressions(text, file);
}

}  // namespace whofreed::report

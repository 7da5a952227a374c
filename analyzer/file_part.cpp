#include "analyzer/file_part.h"

#include <algorithm>

#include "analyzer/regular_file.h"

namespace whofreed::report {

FilePart::FilePart(const std::string& path)
    : file_(std::make_shared<RegularFile>(path)), size_(file_->size()) {}

FilePart FilePart::part(uint64_t offset, uint64_t size) const {
  offset = std::min(offset, size_);
  FilePart inner = *this;
  inner.start_ += offset;
  inner.size_ = std::min(size, size_ - offset);
  return inner;
}

size_t FilePart::read(uint64_t offset, std::span<char> into) const {
  if (offset >= size_) return 0;
  return file_->read(start_ + offset, into.first(std::min<uint64_t>(into.size(), size_ - offset)));
}

std::string FilePart::bytes() const {
  std::string all(size_, '\0');
  all.resize(read(0, all));
  return all;
}

}  // namespace whofreed::report

#include "analyzer/gpu/decompress.h"

#include <zlib.h>
#include <zstd.h>

#include <memory>

namespace whofreed::report {

std::string start_of_zlib(std::string_view stream, size_t limit) {
  std::string bytes(limit, '\0');
  uLongf length = limit;
  // It stops with an error when the output is full, but keeps what it has.
  uncompress(reinterpret_cast<Bytef*>(bytes.data()), &length, reinterpret_cast<const Bytef*>(stream.data()),
             stream.size());
  bytes.resize(length);
  return bytes;
}

std::string start_of_zstd(std::string_view stream, size_t limit) {
  const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(), &ZSTD_freeDCtx);
  std::string bytes(limit, '\0');
  ZSTD_inBuffer in{stream.data(), stream.size(), 0};
  ZSTD_outBuffer out{bytes.data(), bytes.size(), 0};
  if (context) ZSTD_decompressStream(context.get(), &out, &in);
  bytes.resize(out.pos);
  return bytes;
}

}  // namespace whofreed::report

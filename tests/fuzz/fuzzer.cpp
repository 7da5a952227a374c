// libFuzzer's way in. The variable READER says which reader gets the input.
#include <cstdint>
#include <cstdlib>

#include "tests/fuzz/readers.h"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const char* reader = std::getenv("READER");
  whofreed::fuzz::read(reader != nullptr ? reader : "report", {reinterpret_cast<const char*>(data), size});
  return 0;
}

#pragma once

#include <cstdint>
#include <cstdlib>
#include <string_view>

namespace whofreed {

// Empty if it is not set, or `name` is null.
inline std::string_view variable(const char* name) {
  const char* value = name != nullptr ? getenv(name) : nullptr;
  return value != nullptr ? value : "";
}

// FNV-1a: the same on every host. `earlier` is the digest of the texts before this one.
constexpr uint64_t digest(std::string_view text, uint64_t earlier = 0xcbf29ce484222325) {
  constexpr uint64_t kPrime = 0x100000001b3;
  for (const char letter : text) earlier = (earlier ^ static_cast<unsigned char>(letter)) * kPrime;
  return earlier * kPrime;
}

}  // namespace whofreed

#pragma once

#include <cstdint>

namespace whofreed {

// Who served a heap block.
enum class Source : uint8_t { Next, Mimalloc, Guarded };

}  // namespace whofreed

#pragma once

#include <cstdint>

#include "shim/loader/modules.h"

namespace whofreed {

// How to get from the frame at one return address to its caller's. The caller's stack pointer is the
// "frame end", and the next return address lies just below it.
struct FrameRule {
  enum class Kind : uint8_t {
    Unknown,
    FromSp,     // frame end = sp + offset
    FromFp,     // frame end = fp + offset
    Realigned,  // frame end is stored at fp + offset, and the caller's fp at fp
    Outermost,  // or without unwind information
    Irregular,  // a signal frame or hand-written code: only libunwind can step over it
  };

  int32_t offset;
  int8_t saved_fp;  // in words from the frame end; 0 if the frame leaves fp alone
  Kind kind;
  ModuleId module;
};

static_assert(sizeof(FrameRule) == sizeof(uint64_t));

}  // namespace whofreed

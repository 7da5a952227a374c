#include <array>

extern "C" int call_from_frame(int (*function)()) {
  std::array<volatile char, FRAME_BYTES> frame;
  frame[0] = 1;
  return function() + frame[0];
}

// Calls back through an inlined member and a local function, and tells the lines of those calls.
using Callback = void (*)();

namespace shapes {

struct Grid {
  int* lines;

  [[gnu::always_inline]] void visit(Callback callback) const { callback(), lines[0] = __LINE__; }
};

namespace {

[[gnu::noinline]] void walk(const Grid& grid, Callback callback) {
  grid.visit(callback), grid.lines[1] = __LINE__;
}

}  // namespace
}  // namespace shapes

extern "C" void probe(Callback callback, int* lines) {  // NOLINT(readability-non-const-parameter)
  shapes::walk(shapes::Grid{lines}, callback), lines[2] = __LINE__;
}

// The test program defines this, and these two reach it by a jump.
extern "C" void watched();

[[gnu::noinline]] static void one_way(int* lines) { lines[0] = __LINE__, watched(); }

[[gnu::noinline]] static void two_ways(Callback callback) { callback != nullptr ? callback() : watched(); }

extern "C" void probe_one_way(Callback /*callback*/, int* lines) { one_way(lines), lines[1] = __LINE__; }

extern "C" void probe_two_ways(Callback callback, int* lines) { two_ways(callback), lines[1] = __LINE__; }

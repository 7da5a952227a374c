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

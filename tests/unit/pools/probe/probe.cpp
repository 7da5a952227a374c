// Functions to be found by name. None is ever called, and no two have the same code.
#include <cstddef>

// NOLINTBEGIN: the names and shapes are what is tested.
#define PROBE __attribute__((noinline, used))
#define UNIQUE reinterpret_cast<void*>(__LINE__)

namespace engine {

struct Arena {
  void* take(size_t);
  void* take(size_t, size_t);
  void* give(void*);
  void* give(void*, size_t);
  void* scaled(double, size_t);
  void* scaled(size_t, size_t);
  void* lone(size_t, int);
  void* operator()(size_t) const;
  static void* operator new[](size_t);
  template <typename T>
  PROBE void* make(size_t) {
    return UNIQUE;
  }
};

void* Arena::take(size_t) { return UNIQUE; }
void* Arena::take(size_t, size_t) { return UNIQUE; }
void* Arena::give(void*) { return UNIQUE; }
void* Arena::give(void*, size_t) { return UNIQUE; }
void* Arena::scaled(double, size_t) { return UNIQUE; }
void* Arena::scaled(size_t, size_t) { return UNIQUE; }
void* Arena::lone(size_t, int) { return UNIQUE; }
void* Arena::operator()(size_t) const { return UNIQUE; }
void* Arena::operator new[](size_t) { return UNIQUE; }
template void* Arena::make<int>(size_t);

template <typename T, int N>
struct Slab {
  PROBE void* get() { return UNIQUE; }
};
template struct Slab<unsigned int, 1>;
template struct Slab<char, 2>;

void* grab() { return UNIQUE; }
void* grab(size_t) { return UNIQUE; }

namespace {
PROBE void* secret(size_t) { return UNIQUE; }
struct Namesake {
  __attribute__((always_inline)) static void* take() { return UNIQUE; }
};
PROBE void* calls_namesake() { return Namesake::take(); }
}  // namespace

}  // namespace engine

// As the built-in descriptions have them; the second is from some other version.
namespace onnxruntime {
struct BFCArena {
  virtual void* Alloc(size_t);
  void* Reserve(size_t, int);
};
void* BFCArena::Alloc(size_t) { return UNIQUE; }
void* BFCArena::Reserve(size_t, int) { return UNIQUE; }
}  // namespace onnxruntime

void* free(engine::Arena*) { return UNIQUE; }
void* ring_acquire(engine::Arena*, int) { return UNIQUE; }
void* ring_release(engine::Arena*, void*) { return UNIQUE; }

extern "C" {
void* CRYPTO_secure_malloc(size_t, const char*, int) { return UNIQUE; }
PROBE static void* frame_get() { return UNIQUE; }
PROBE static void* frame_put() { return UNIQUE; }
void* imported();
void* importer() { return imported(); }
__attribute__((always_inline, used)) static inline void* copied() { return UNIQUE; }
void* copier() { return copied(); }
int variable = 1;
}

PROBE static void* clone() __asm__("split.isra.0");
PROBE static void* cold() __asm__("split.isra.0.cold");
PROBE static void* renamed() __asm__("renamed.lto_priv.0");
PROBE static void* in_fortran() __asm__("__grid_MOD_take");
static void* in_fortran() { return UNIQUE; }
static void* clone() { return UNIQUE; }
static void* cold() { return UNIQUE; }
static void* renamed() { return UNIQUE; }
// NOLINTEND

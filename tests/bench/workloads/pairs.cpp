// Prints the nanoseconds that one allocate and free pair takes. usage: pairs pool|heap
#include <array>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <string_view>
#include <utility>

struct FreeList {
  struct alignas(64) Slot {
    Slot* next;
  };
  Slot* first = nullptr;
};

// pairs.toml describes these two. They are called through pointers, so that they are neither inlined nor
// cloned.
extern "C" void* list_get(FreeList* list, size_t size) {
  if (size > sizeof(FreeList::Slot)) return nullptr;
  FreeList::Slot* slot = list->first;
  list->first = slot->next;
  return slot;
}

extern "C" void list_put(FreeList* list, void* block) {
  auto* slot = static_cast<FreeList::Slot*>(block);
  slot->next = list->first;
  list->first = slot;
}

namespace {

constexpr size_t kPairs = 4'000'000;
constexpr size_t kLive = 256;
constexpr size_t kSize = 48;

template <typename Allocate, typename Release>
double time_pairs(Allocate allocate, Release release) {
  std::array<void*, kLive> live{};
  const auto start = std::chrono::steady_clock::now();
  for (size_t done = 0; done < kPairs; done += kLive) {
    for (void*& block : live) block = allocate();
    for (void* block : live) release(block);
  }
  return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count() / kPairs;
}

double time_pool() {
  static std::array<FreeList::Slot, kLive> slots;
  FreeList list;
  for (FreeList::Slot& slot : slots) slot.next = std::exchange(list.first, &slot);
  auto* volatile get = list_get;
  auto* volatile put = list_put;
  return time_pairs([&] { return get(&list, kSize); }, [&](void* block) { put(&list, block); });
}

double time_heap() {
  auto* volatile get = std::malloc;
  auto* volatile put = std::free;
  return time_pairs([&] { return get(kSize); }, [&](void* block) { put(block); });
}

}  // namespace

int main(int count, char** arguments) {
  std::printf("%.1f\n", count > 1 && std::string_view(arguments[1]) == "pool" ? time_pool() : time_heap());
}

#pragma once

#include <cstddef>
#include <cstdint>

#include "shim/base/memory.h"
#include "shim/heap/checksum.h"

namespace whofreed {

// One thread's freed blocks, kept out of reuse for a while, oldest out first. They are checksummed rather
// than poisoned, so a second destructor still reaches its second free. Valid when zeroed: it then holds
// nothing.
//
// Threads share one cap in bytes. Each may hold half of what the others leave, so there is always room for
// another. Once they are crowded none grows past an equal share: its heap would stay that large.
class Quarantine {
 public:
  static constexpr size_t kSmallLength = 1024;

  class Entry {
   public:
    enum Coverage : uint8_t { kWhole, kHead, kNothing };

    [[gnu::always_inline]] Entry(uintptr_t address, size_t length, uint8_t source, Coverage coverage)
        : packed_(address << 16 | uint64_t{coverage} << 8 | source),
          length_(static_cast<uint32_t>(length)),
          checksum_(survey(address, checked_length(), landmarks_)) {}

    [[nodiscard]] uintptr_t address() const { return packed_ >> 16; }
    [[nodiscard]] uint8_t source() const { return static_cast<uint8_t>(packed_); }
    [[nodiscard]] size_t length() const { return length_; }
    [[nodiscard]] size_t checked_length() const {
      const auto coverage = static_cast<uint8_t>(packed_ >> 8);
      if (coverage == kWhole) [[likely]] {
        return length_;
      }
      return coverage == kHead ? kSmallLength : 0;
    }
    [[nodiscard, gnu::always_inline]] bool is_unchanged() const {
      return checksum(address(), checked_length()) == checksum_;
    }
    [[nodiscard]] LocatedChange change() const {
      return locate_change(address(), checked_length(), checksum_, landmarks_);
    }

   private:
    uint64_t packed_;
    Landmarks landmarks_;
    uint32_t length_;
    uint32_t checksum_;
  };

  // Once, before any quarantine is prepared.
  static void set_cap(uint64_t bytes);
  // In a forked child.
  static void keep_only(Quarantine* quarantine);
  // Whether other threads hold so much that it is worth emptying an ended thread's.
  static bool is_crowded();

  void prepare();

  // Its blocks stay out of reuse for good.
  void forget() {
    for (Ring* ring : {&small_, &large_}) *ring = {.entries = ring->entries, .mask = ring->mask};
  }

  [[nodiscard]] bool takes(size_t length) const { return length < length_limit_; }
  [[nodiscard]] bool is_empty() const { return small_.size() + large_.size() == 0; }
  [[nodiscard]] size_t held_bytes() const { return small_.bytes + large_.bytes; }

  // How much of a block to checksum. Long blocks are read whole until that has cost too much for the frees so
  // far.
  Entry::Coverage coverage_for(size_t length);

  // `evict(entry)` gets those that leave. Returns true now and then, when it is time to look at is_crowded.
  template <typename Evict>
  bool admit(const Entry& entry, Evict evict) {
    return entry.length() <= kSmallLength ? admit_to(small_, entry, evict) : admit_to(large_, entry, evict);
  }

  template <typename Evict>
  [[gnu::always_inline]] bool admit_small(const Entry& entry, Evict evict) {
    return admit_to(small_, entry, evict);
  }

  template <typename Evict>
  void empty(Evict evict) {
    while (!is_empty()) evict(pop(small_.size() > 0 ? small_ : large_));
    regrant(0);
  }

  template <typename Visit>
  void for_each(Visit visit) const {
    for (const Ring* ring : {&small_, &large_}) {
      for (uint64_t index = ring->removed; index < ring->added; ++index) visit(ring->at(index));
    }
  }

  // From another thread, while this one goes on: whether `has_changed(entry)` held for one that was still
  // here.
  template <typename HasChanged>
  [[nodiscard]] bool any_of_unsteadily(HasChanged has_changed) const {
    const auto now = [](const uint64_t& counter) { return __atomic_load_n(&counter, __ATOMIC_ACQUIRE); };
    for (const Ring* ring : {&small_, &large_}) {
      // Newest first, so as to stop where the thread has got to.
      for (uint64_t index = now(ring->added); index-- > now(ring->removed);) {
        if (has_changed(Entry(ring->at(index))) && index >= now(ring->removed)) return true;
      }
    }
    return false;
  }

 private:
  static constexpr uint64_t kReviewInterval = 1024;
  static constexpr uint64_t kPrefetchDistance = 8;
  static constexpr uint64_t kFewestLongBlocks = 8;

  // Long blocks have a ring of their own, so that a few of them do not push out thousands of short ones.
  struct Ring {
    Entry* entries;
    uint64_t mask;  // grows as needed, so that a thread with a small share touches few pages
    uint64_t added;
    uint64_t removed;
    size_t bytes;

    [[nodiscard]] uint64_t size() const { return added - removed; }
    [[nodiscard]] Entry& at(uint64_t index) const { return entries[index & mask]; }
    void grow();
  };

  [[gnu::always_inline]] static Entry pop(Ring& ring) {
    const Entry& soon = ring.at(ring.removed + kPrefetchDistance);
    __builtin_prefetch(pointer_to(soon.address()));
    __builtin_prefetch(pointer_to(soon.address() + soon.length() / 2));
    __builtin_prefetch(pointer_to(soon.address() + soon.length() - 1));
    const Entry entry = ring.at(ring.removed++);
    ring.bytes -= entry.length();
    return entry;
  }

  template <typename Evict>
  [[gnu::always_inline]] bool admit_to(Ring& ring, const Entry& entry, Evict evict) {
    if (ring.size() > largest_mask_) [[likely]] {
      evict(pop(ring));
    } else if (ring.size() > ring.mask) {
      ring.grow();
    }
    ring.at(ring.added++) = entry;
    ring.bytes += entry.length();
    const bool is_due = ring.added % kReviewInterval == 0;
    if (held_bytes() > granted_ || is_due || (&ring == &large_ && has_surplus_of_long_blocks()))
        [[unlikely]] {
      settle(evict);
    }
    return is_due;
  }

  template <typename Evict>
  [[gnu::noinline]] void settle(Evict evict) {
    while (has_surplus_of_long_blocks()) evict(pop(large_));
    regrant(held_bytes());
    while (held_bytes() > granted_) evict(pop(small_.bytes > large_.bytes ? small_ : large_));
  }

  // Cycling through many long blocks would flush the program out of the processor's caches.
  [[nodiscard]] bool has_surplus_of_long_blocks() const {
    return large_.bytes > length_limit_ / 8 && large_.size() > kFewestLongBlocks;
  }

  void regrant(size_t wanted);

  Ring small_{};
  Ring large_{};
  uint64_t largest_mask_ = 0;
  size_t length_limit_ = 0;
  size_t granted_ = 0;
  uint64_t long_bytes_read_ = 0;
};

}  // namespace whofreed

#pragma once

#include <cstddef>
#include <cstdint>
#include <new>

#include "shim/base/memory.h"
#include "shim/base/usually.h"
#include "shim/heap/checksum.h"
#include "shim/heap/source.h"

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
    enum Coverage : uint8_t { kWhole = 1, kHead, kNothing };

    Entry(uintptr_t address, size_t length, Source source, Coverage coverage)
        : tagged_(uint64_t{coverage} << kCoverageShift |
                  uint64_t{static_cast<uint8_t>(source)} << kSourceShift | address),
          length_(static_cast<uint32_t>(length)),
          checksum_(survey(address, checked_length(), landmarks_)) {}

    // A common block: one of mimalloc's, with a span that kFixedLengths has.
    [[gnu::always_inline]] Entry(uintptr_t address, size_t span)
        : tagged_(address),
          length_(static_cast<uint32_t>(span)),
          checksum_(kFixedLengths[span / kPiece].survey(address, landmarks_)) {}

    [[nodiscard]] uintptr_t address() const { return tagged_ % (uint64_t{1} << kSourceShift); }
    [[nodiscard]] Source source() const {
      return is_common() ? Source::Mimalloc
                         : static_cast<Source>(static_cast<uint8_t>(tagged_ >> kSourceShift));
    }
    [[nodiscard]] size_t length() const { return length_; }
    [[nodiscard]] size_t checked_length() const {
      const uint64_t coverage = tagged_ >> kCoverageShift;
      if (coverage == kNothing) return 0;
      return coverage == kHead ? kSmallLength : length_;
    }
    [[nodiscard]] bool is_unchanged() const { return checksum(address(), checked_length()) == checksum_; }
    // Only for the thread that owns the entry. Another may have read halves of two.
    [[nodiscard, gnu::always_inline]] bool is_common_and_unchanged() const {
      if (!is_common()) [[unlikely]] {
        return false;
      }
      return usually(kFixedLengths[length_ / kPiece].checksum(tagged_) == checksum_);
    }
    [[nodiscard]] LocatedChange change() const {
      return locate_change(address(), checked_length(), checksum_, landmarks_);
    }

   private:
    static constexpr int kSourceShift = 48;
    static constexpr int kCoverageShift = 56;

    [[nodiscard]] bool is_common() const { return tagged_ >> kSourceShift == 0; }

    uint64_t tagged_;  // only the address, for a common block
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
  bool admit(uintptr_t address, size_t length, Source source, Entry::Coverage coverage, Evict evict) {
    return admit_to(length <= kSmallLength ? small_ : large_, evict, address, length, source, coverage);
  }

  template <typename Evict>
  [[gnu::always_inline]] bool admit_common(uintptr_t address, size_t span, Evict evict) {
    return admit_to(small_, evict, address, span);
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

  // It stays good until the next one is added.
  [[gnu::always_inline]] static const Entry& pop(Ring& ring) {
    const Entry& soon = ring.at(ring.removed + kPrefetchDistance);
    __builtin_prefetch(pointer_to(soon.address()));
    __builtin_prefetch(pointer_to(soon.address() + soon.length() / 2));
    __builtin_prefetch(pointer_to(soon.address() + soon.length() - 1));
    const Entry& entry = ring.at(ring.removed++);
    ring.bytes -= entry.length();
    return entry;
  }

  template <typename Evict, typename... Details>
  [[gnu::always_inline]] bool admit_to(Ring& ring, Evict evict, uintptr_t address, size_t length,
                                       Details... details) {
    if (ring.size() > largest_mask_) [[likely]] {
      evict(pop(ring));
    } else if (ring.size() > ring.mask) {
      ring.grow();
    }
    new (&ring.at(ring.added)) Entry(address, length, details...);
    ++ring.added;
    ring.bytes += length;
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

// The bytes of a history file; docs/history-format.md is the prose form. Any change needs a new version.
//
// A file is a Header in a page of its own, and then chunks, each a whole number of pages. A chunk is a
// ChunkHeader and then records. It can be read without any other, given the modules in the process's trace.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace whofreed::history {

inline constexpr std::array<char, 8> kMagic{'W', 'H', 'O', 'F', 'H', 'I', 'S', 'T'};
inline constexpr std::array<char, 8> kChunkMagic{'W', 'F', 'H', 'C', 'H', 'U', 'N', 'K'};
inline constexpr uint32_t kVersion = 1;
inline constexpr std::string_view kFileSuffix = ".wfh";

inline constexpr uint32_t kPage = 4096;
inline constexpr uint32_t kMaxChunk = uint32_t{1} << 20;
inline constexpr uint64_t kMaxFileSize = uint64_t{1} << 40;
inline constexpr uint32_t kMaxWriters = 1024;
inline constexpr uint32_t kMaxAllocators = 128;
inline constexpr uint32_t kMaxAllocatorName = 64;
inline constexpr uint32_t kMaxFunctionName = 255;
// Between two Restarts.
inline constexpr uint32_t kMaxActions = 256;
inline constexpr uint32_t kMaxSites = 1U << 16;
inline constexpr uint32_t kMaxFrames = 1U << 21;

struct Header {
  std::array<char, 8> magic = kMagic;
  uint32_t version = kVersion;
  uint32_t pid = 0;
  uint64_t started_at = 0;  // as in the trace's Process
  uint64_t epoch = 0;       // added to a time, gives nanoseconds since the epoch
  uint64_t limit = 0;       // --history-limit, or 0
};

// A writer is a stream of events in the order of their times. Any thread may use any writer.
struct ChunkHeader {
  std::array<char, 8> magic = kChunkMagic;
  uint32_t length = 0;  // with this header and the unused rest
  uint32_t writer = 0;
  uint64_t sequence = 0;  // among its writer's chunks, from 0
  uint64_t filled = 0;    // one word, so that both parts change at once

  static constexpr uint64_t fill(uint32_t bytes, uint32_t events) { return uint64_t{events} << 32 | bytes; }
  [[nodiscard]] constexpr uint32_t bytes() const { return static_cast<uint32_t>(filled); }  // of records
  [[nodiscard]] constexpr uint32_t events() const { return static_cast<uint32_t>(filled >> 32); }
};

// What an event did to a block.
enum class BlockChange : uint8_t {
  Alloc,
  Free,
  EndedInBulk,  // by a reset, or with the chunk that it was cut from
  EndedUnseen,  // its end was not watched: the event is the call that showed it to be gone
  Kept,         // the release before it failed, so the block lives on
};

constexpr bool begins_life(BlockChange change) {
  return change == BlockChange::Alloc || change == BlockChange::Kept;
}

// A record starts with a tag byte. An event's has these fields, which say how each part is written after it.
enum class SiteForm : uint8_t { NoEvent, Expected, OneByte, TwoBytes };
enum class AddressForm : uint8_t { Previous, Steps1, Steps2, Steps3, Steps4, Recent, Distance, Whole };
enum class SizeForm : uint8_t { Expected, OneByte, TwoBytes, Number };
inline constexpr int kAddressFormShift = 2;
inline constexpr int kSizeFormShift = 5;
inline constexpr uint8_t kLongWait = 0x80;

inline constexpr int kStepBits = 4;  // addresses mostly differ by a multiple of 16
inline constexpr int kAddressBytes = 6;
inline constexpr uint32_t kRecentEvents = 256;

// The other records, whose tags have SiteForm::NoEvent and this above it. No tag is 0.
enum class Note : uint8_t { Restart = 1, Balance, Thread, Action, Site };

constexpr uint8_t tag_of(Note note) { return static_cast<uint8_t>(static_cast<uint8_t>(note) << 2); }

inline constexpr uint8_t kHasHandles = 0x80;  // in an Action's first byte, beside its BlockChange

// A stack is made of runs: a length and a distance back to earlier frames, or this and one new frame.
inline constexpr uint8_t kNewFrame = 0;

// Makes small differences of either sign small numbers.
constexpr uint64_t zigzag(uint64_t difference) { return difference << 1 ^ (0 - (difference >> 63)); }
constexpr uint64_t unzigzag(uint64_t number) { return number >> 1 ^ (0 - (number & 1)); }

static_assert(sizeof(Header) == 40 && sizeof(ChunkHeader) == 32);

}  // namespace whofreed::history

// The room in this process's history file. Everything here needs the lock and the side stack.
#pragma once

#include <cstdint>
#include <span>

#include "shim/base/kernel.h"

namespace whofreed::history {

// Starts a new file, and names it in the trace. In a forked child, this lets go of the parent's.
bool create_file(uint64_t epoch);

// Keeps a descriptor from now on, if the process has privileges to lose.
void hold_file();

// How many writers the file can serve at once.
uint32_t writer_limit();

// For the next chunk of a writer whose chunks add up to `written`.
uint32_t chunk_length(uint64_t written);

// Under a limit, a finished chunk's room is used again once all that were finished before it have been.
void give_up_room(uint64_t offset);

// The file, open for a moment. If it could not be opened, everything fails.
class OpenFile {
 public:
  OpenFile();

  [[nodiscard]] bool is_open() const { return file_.is_open(); }

  // The offset for a chunk, or 0 if there is no room.
  [[nodiscard]] uint64_t take_room(uint32_t length) const;

  // Null where a store to a mapping could raise SIGBUS.
  [[nodiscard]] void* map(uint64_t offset, uint32_t length) const;

  [[nodiscard]] bool write(uint64_t offset, std::span<const std::byte> bytes) const;

 private:
  File file_;
};

}  // namespace whofreed::history

// This process's trace file. Everything here needs the lock, except for using a record that is already there.
//
// On a local disk the file is mapped, so a record or a counter is safe from SIGKILL once it is stored, and
// neither a closed descriptor nor a lost privilege can get in the way. Elsewhere the same bytes build up in
// memory, and flush_trace writes them out.
#pragma once

#include <atomic>
#include <cstddef>
#include <span>
#include <string_view>

#include "common/trace_format.h"
#include "shim/base/kernel.h"

namespace whofreed {

// Starts a new file. A forked child lets go of the one that it has inherited, once it has mapped its own.
void open_trace();

bool is_trace_mapped();

// If the file was deleted or could never be created, makes it again with all that it held. False if it is
// still missing.
bool restore_trace();

std::string_view trace_path();

// A store to a mapping raises SIGBUS on a full disk, unless the space was set aside and is then written in
// place.
bool writes_in_place(const File& file);

// Gives 0 if there is no room.
trace::Ref append_record(std::span<const std::byte> fixed, trace::Type type,
                         std::span<const std::byte> trailing);

template <typename Record>
trace::Ref append(const Record& record, std::span<const std::byte> trailing = {}) {
  return append_record(std::as_bytes(std::span(&record, 1)), Record::kType, trailing);
}

extern std::atomic<std::byte*> trace_bytes;

template <typename Record>
Record& record_at(trace::Ref ref) {
  return *reinterpret_cast<Record*>(trace_bytes + ref);
}

// While one exists, records may use the last of the room, which a file that cannot grow keeps for errors.
class Urgency {
 public:
  explicit Urgency(bool is_urgent);
  Urgency(const Urgency&) = delete;
  Urgency& operator=(const Urgency&) = delete;
  ~Urgency();
};

// Makes room for later records now, before the process loses its access to the file.
void reserve_trace();

enum class Flush { NewRecords, Everything };

// False if records have not reached the file.
bool flush_trace(Flush what);

}  // namespace whofreed

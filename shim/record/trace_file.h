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

inline constexpr size_t kFirstTraceSize = size_t{32} << 10;

// Starts a new file. A forked child can still write to the one that it has inherited, until it unmaps that.
void open_trace();
void unmap_inherited_trace();

bool is_trace_mapped();

// If the file was deleted or truncated, or could never be created, makes it again with all that is left.
// False if it is still missing.
bool restore_trace();

std::string_view trace_path();
std::string_view trace_folder();

// Whether the file has ever been truncated. Its records are then lost, and later ones are buffered. Theirs
// stays ordinary memory, for whoever points into them.
bool check_for_truncation();

// The same for a fault at `address`. False if that is not in this file.
bool take_fault_as_truncation(uintptr_t address);

extern std::atomic<trace::Ref> first_kept_record;

// False for none, and for a record that a truncation has taken. Lock-free.
inline bool is_kept(uint64_t ref) { return ref >= first_kept_record.load(std::memory_order_relaxed); }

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

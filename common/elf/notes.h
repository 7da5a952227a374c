#pragma once

#include <elf.h>

#include <algorithm>
#include <cstring>
#include <span>
#include <string_view>

namespace whofreed::elf {

// The raw bytes, among the notes of one section or segment with this alignment. Empty if there is none.
inline std::string_view build_id_among(std::span<const char> notes, uint64_t alignment) {
  constexpr int kMostNotes = 64;
  constexpr std::string_view kOwner(ELF_NOTE_GNU, sizeof ELF_NOTE_GNU);
  const auto padded = [unit = alignment == 8 ? 8U : 4U](uint64_t length) {
    return (length + unit - 1) / unit * unit;
  };
  Elf64_Nhdr note{};
  for (int seen = 0; seen < kMostNotes && notes.size() >= sizeof note; ++seen) {
    std::memcpy(&note, notes.data(), sizeof note);
    const uint64_t value = padded(sizeof note + note.n_namesz);
    if (value + note.n_descsz > notes.size()) break;
    if (note.n_type == NT_GNU_BUILD_ID &&
        std::string_view(notes.data() + sizeof note, note.n_namesz) == kOwner)
      return {notes.data() + value, note.n_descsz};
    notes = notes.subspan(std::min(padded(value + note.n_descsz), notes.size()));
  }
  return {};
}

}  // namespace whofreed::elf

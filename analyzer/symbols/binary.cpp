#include "analyzer/symbols/binary.h"

#include <stdexcept>

#include "analyzer/prose.h"

namespace whofreed::report {

Binary::Binary(const Module& module, const Located& file, const SymbolSearch& search) {
  const Located debug = locate_debug_file(module, file.path, search);
  is_from_server_ = file.is_from_server || debug.is_from_server;
  problem_ = debug.problem;
  if (!debug.path.empty()) open_debug_info(debug.path, search);
  const bool debug_has_symbols = elf::ElfFile(debug.path.c_str()).section_of_type(SHT_SYMTAB) != nullptr;
  symbols_.emplace(debug_has_symbols ? debug.path : file.path);
  if (debug_info_) tail_calls_.emplace(*debug_info_, *symbols_);
}

std::vector<Frame> Binary::frames_at(uint64_t offset) {
  std::vector<Frame> frames;
  if (debug_info_) frames = debug_info_->frames_at(offset);
  if (frames.empty()) frames.emplace_back();
  if (frames.back().function.empty()) frames.back().function = symbol_at(offset);
  const std::vector<std::string> aliases = symbols_->aliases_at(offset);
  frames.back().symbols.insert(frames.back().symbols.begin(), aliases.begin(), aliases.end());
  if (frames.size() > kMaxInlinedFrames)
    frames.erase(frames.begin() + kMaxInlinedFrames - 1, frames.end() - 1);
  for (Frame& frame : frames) frame.function = clipped(frame.function, kMaxSymbolText);
  return frames;
}

std::vector<TailCall> Binary::tail_calls(uint64_t offset, std::string_view watched) {
  return tail_calls_ ? tail_calls_->find(offset, watched) : std::vector<TailCall>();
}

std::vector<std::string> Binary::inlined_into(const InlineQuery& query) {
  return debug_info_ ? find_inlined_copies(*debug_info_, query) : std::vector<std::string>();
}

void Binary::open_debug_info(const std::string& path, const SymbolSearch& search) {
  // Left to itself, libdw would take any file of that name for the shared part.
  const Located shared = locate_shared_part(path, search);
  problem_ = shared.problem;
  if (!problem_.empty() || (!shared.path.empty() && !open(shared.path, shared_part_)) || !open(path, dwarf_))
    return;
  if (shared_part_) dwarf_setalt(dwarf_->get(), shared_part_->get());
  debug_info_.emplace(dwarf_->get(), path);
}

bool Binary::open(const std::string& path, std::optional<DwarfFile>& file) {
  try {
    file.emplace(path);
  } catch (const std::runtime_error& error) {
    problem_ = path + ' ' + error.what();
  }
  return file.has_value();
}

}  // namespace whofreed::report

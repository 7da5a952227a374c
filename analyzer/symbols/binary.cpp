#include "analyzer/symbols/binary.h"

#include <stdexcept>

#include "analyzer/regular_file.h"

namespace whofreed::report {
namespace {

// The standard search goes by build id, then by debuglink, and to a server only if DEBUGINFOD_URLS names one.
constexpr Dwfl_Callbacks kCallbacks{.find_elf = dwfl_build_id_find_elf,
                                    .find_debuginfo = dwfl_standard_find_debuginfo,
                                    .section_address = dwfl_offline_section_address};

std::string_view build_id_of(Dwfl_Module* module) {
  const unsigned char* bytes = nullptr;
  GElf_Addr address = 0;
  const int length = dwfl_module_build_id(module, &bytes, &address);
  return length > 0 ? std::string_view(reinterpret_cast<const char*>(bytes), length) : "";
}

}  // namespace

Binary::Binary(const Module& module) : session_(dwfl_begin(&kCallbacks), &dwfl_end) {
  RegularFile file(module.path);
  modified_at_ = file.modified_at();
  const char* path = module.path.c_str();
  module_ = dwfl_report_elf(session_.get(), path, path, file.descriptor(), 0, true);
  if (module_ != nullptr) file.release();
  dwfl_report_end(session_.get(), nullptr, nullptr);

  const bool same_stamp = file.size() == module.file_size && modified_at_ == module.modified_at;
  if (module_ == nullptr ||
      (module.build_id.empty() ? !same_stamp : build_id_of(module_) != module.build_id)) {
    throw std::runtime_error("was rebuilt or replaced since the run");
  }
  if (Dwarf* dwarf = dwfl_module_getdwarf(module_, &debug_bias_)) debug_info_.emplace(dwarf);
}

std::vector<Frame> Binary::frames_at(uint64_t offset) {
  std::vector<Frame> frames;
  if (debug_info_) frames = debug_info_->frames_at(offset - debug_bias_);
  if (frames.empty()) frames.emplace_back();
  if (frames.back().function.empty()) frames.back().function = symbol_at(offset);
  const std::vector<std::string> aliases = symbols().aliases_at(offset);
  frames.back().symbols.insert(frames.back().symbols.begin(), aliases.begin(), aliases.end());
  return frames;
}

std::vector<TailCall> Binary::tail_calls(uint64_t offset, std::string_view watched) {
  // With a bias, as after prelinking, the symbols and the debug information would disagree.
  if (!debug_info_ || debug_bias_ != 0) return {};
  return find_tail_calls(*debug_info_, symbols(), offset, watched);
}

std::vector<std::string> Binary::inlined_into(const InlineQuery& query) {
  if (!debug_info_ || debug_bias_ != 0) return {};
  return find_inlined_copies(*debug_info_, query);
}

const SymbolTable& Binary::symbols() {
  if (!symbols_) symbols_.emplace(module_);
  return *symbols_;
}

}  // namespace whofreed::report

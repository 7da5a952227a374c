#include "analyzer/symbols/module_symbols.h"

#include <fmt/core.h>

#include <filesystem>
#include <utility>

#include "analyzer/gpu/device_code.h"
#include "analyzer/symbols/binary.h"
#include "analyzer/symbols/debuginfod.h"
#include "analyzer/symbols/names.h"
#include "analyzer/symbols/origin.h"

namespace whofreed::report {
namespace {

// The vDSO has a name but no file.
bool names_a_file(const Module& module) {
  return !module.path.empty() && !module.path.starts_with("linux-vdso");
}

// On the recording machine, if `found` is its path there or in a sysroot.
std::string real_path_of(const Module& module, const std::string& found) {
  if (!found.ends_with(module.path)) return "";
  std::string_view sysroot = found;
  sysroot.remove_suffix(module.path.size());
  std::error_code ignored;
  std::string real = std::filesystem::canonical(found, ignored);
  if (real.starts_with(sysroot)) real.erase(0, sysroot.size());
  return real != module.path ? real : "";
}

const Answers* packed_answers(const Module& module) {
  if (module.packed == nullptr) return nullptr;
  static const Answers unknown;
  const auto found = module.packed->modules.find(key_of(module));
  return found != module.packed->modules.end() ? &found->second : &unknown;
}

}  // namespace

void Surroundings::add_problem(const std::string& sentence) {
  if (known_problems.insert(sentence).second) problems.push_back(sentence);
}

ModuleKey key_of(const Module& module) {
  const bool by_stamp = module.build_id.empty();
  return {module.path, module.build_id, by_stamp ? module.file_size : 0, by_stamp ? module.modified_at : 0};
}

ModuleSymbols::ModuleSymbols(Module module, Surroundings& surroundings)
    : module_(std::move(module)), surroundings_(surroundings), packed_(packed_answers(module_)) {
  // A pack gives the same report on every machine, unless the user offers what it lacks.
  const SymbolSearch& search = surroundings_.search;
  const bool is_offered = !search.sysroots.empty() || !search.debug_folders.empty();
  if (names_a_file(module_) && (packed_ == nullptr || (is_offered && !packed_->has_debug_info)))
    file_ = locate_binary(module_, search);
  if (packed_ != nullptr && packed_->has_file) {
    answers_ = {.has_file = true, .built_at = packed_->built_at, .real_path = packed_->real_path};
  } else if (!file_.path.empty()) {
    answers_ = {
        .has_file = true, .built_at = file_.modified_at, .real_path = real_path_of(module_, file_.path)};
  }
}

template <typename Key, typename Value, typename Read>
Value& ModuleSymbols::ask(std::map<Key, Value> Answers::*kind, const Key& key, bool from_files, Read read) {
  const auto [entry, is_new] = (answers_.*kind).try_emplace(key);
  if (is_new && from_files) {
    entry->second = read();
  } else if (is_new && packed_ != nullptr) {
    const auto found = (packed_->*kind).find(key);
    if (found != (packed_->*kind).end()) {
      entry->second = found->second;
    } else if (packed_->has_file) {
      surroundings_.add_problem("the pack lacks some symbols of " + module_.path + "; pack the trace again");
    }
  }
  return entry->second;
}

bool ModuleSymbols::open_binary() {
  if (std::exchange(is_open_, true) || !names_a_file(module_)) return binary_ != nullptr;
  if (!file_.path.empty()) {
    std::error_code ignored;
    std::shared_ptr<Binary>& shared =
        surroundings_.binaries[std::filesystem::weakly_canonical(file_.path, ignored)];
    if (!shared) shared = std::make_shared<Binary>(module_, file_, surroundings_.search);
    if (reads_file() || shared->has_debug_info()) binary_ = shared.get();
  }

  std::vector<std::string>& problems = answers_.problems;
  if (binary_ != nullptr) {
    answers_.has_debug_info = binary_->has_debug_info();
    if (!binary_->problem().empty())
      problems.push_back(
          fmt::format("{}, so the frames of {} have no lines", binary_->problem(), module_.path));
  } else if (packed_ != nullptr && (packed_->has_file || !packed_->problems.empty())) {
    answers_.has_debug_info = packed_->has_debug_info;
    problems = packed_->problems;
  } else if (file_.problem.empty()) {
    problems.push_back(module_.path + " is missing, so its frames are shown as offsets (see --sysroot)");
  } else {
    problems.push_back(file_.problem + ", so its frames are shown as offsets");
  }
  for (const std::string& problem : problems) surroundings_.add_problem(problem);
  if (packed_ == nullptr && !answers_.has_debug_info && debuginfod::lacks_library())
    surroundings_.add_problem("DEBUGINFOD_URLS is set, but libdebuginfod.so.1 is not installed");
  return binary_ != nullptr;
}

const std::vector<Frame>& ModuleSymbols::frames_at(uint64_t offset) {
  if (const auto known = answers_.frames.find(offset); known != answers_.frames.end()) return known->second;
  const bool is_packed = !open_binary() && packed_ != nullptr && packed_->frames.contains(offset);
  std::vector<Frame>& frames =
      ask(&Answers::frames, offset, open_binary(), [&] { return binary_->frames_at(offset); });
  if (frames.empty()) frames.emplace_back();
  for (Frame& frame : frames) {
    frame.module = module_.path;
    frame.real_module = answers_.real_path;
    frame.offset = offset;
    frame.build_id = module_.build_id;
    frame.bare_function = bare_name(frame.function);
    // A pack's paths may have been mapped since their origin was judged.
    if (!is_packed) frame.origin = origin_of(frame);
    // In a file with debug information, code without even a name was linked in stripped, like a static
    // runtime.
    if (frame.function.empty() && frame.line <= 0 && answers_.has_debug_info)
      frame.origin = std::min(frame.origin, Origin::System);
    surroundings_.sources.complete(
        frame, {answers_.built_at, is_packed, binary_ != nullptr && binary_->is_from_server()});
    if (frame.source_is_newer) {
      surroundings_.add_problem(fmt::format(
          "source files are newer than {}, so the lines shown may not be those that were compiled",
          module_.path));
    }
  }
  return frames;
}

const std::vector<Frame>& ModuleSymbols::tail_frames_at(uint64_t offset, const std::string& watched) {
  const auto [entry, is_new] = tail_frames_.try_emplace({offset, watched});
  std::vector<Frame>& frames = entry->second;
  if (!is_new) return frames;
  const auto read = [&] { return binary_->tail_calls(offset, watched); };
  for (const TailCall& jump : ask(&Answers::tail_calls, entry->first, open_binary(), read)) {
    const std::vector<Frame>& calls = frames_at(jump.address);
    frames.insert(frames.end(), jump.exact ? calls.begin() : calls.end() - 1, calls.end());
    frames.back().tail_call = true;
    if (!jump.exact) {
      frames.back().line = 0;
      frames.back().forget_source();
    }
  }
  return frames;
}

const std::string& ModuleSymbols::symbol_at(uint64_t offset) {
  return ask(&Answers::symbols, offset, open_binary(), [&] { return binary_->symbol_at(offset); });
}

const std::vector<std::string>& ModuleSymbols::inlined_into(const InlineQuery& query) {
  return ask(&Answers::inlined_into, query, open_binary(), [&] { return binary_->inlined_into(query); });
}

const Architectures& ModuleSymbols::architectures(std::optional<uint64_t> offset) {
  return ask(&Answers::architectures, offset, reads_file(),
             [&] { return architectures_in_file(file_.path, offset); });
}

const RankedNames& ModuleSymbols::near_names(const std::string& wanted) {
  return ask(&Answers::near_names, wanted, reads_file(), [&] {
    if (!name_search_) name_search_.emplace(file_.path);
    return name_search_->near(wanted);
  });
}

}  // namespace whofreed::report

#include "analyzer/symbols/locate.h"

#include <filesystem>
#include <functional>
#include <stdexcept>

#include "analyzer/prose.h"
#include "analyzer/regular_file.h"
#include "analyzer/symbols/debuginfod.h"
#include "common/elf/debug_file.h"
#include "common/elf/paths.h"

namespace whofreed::report {
namespace {

using Places = std::vector<std::string>;
// Why the file will not do, which completes "<file> ...", or nothing.
using Objection = std::function<std::string(const RegularFile&, const elf::ElfFile&)>;

Places debug_roots(const SymbolSearch& search) {
  Places roots = search.debug_folders;
  for (const std::string& sysroot : search.sysroots) roots.push_back(sysroot + elf::kDebugRoot);
  roots.emplace_back(elf::kDebugRoot);
  return roots;
}

void add_by_build_id(std::string_view build_id, const SymbolSearch& search, Places& places) {
  if (build_id.empty()) return;
  for (const std::string& root : debug_roots(search)) places.push_back(elf::path_by_build_id(root, build_id));
}

// As people fill a folder by hand: flat, or with the whole path below it.
void add_by_name(const std::string& path, const SymbolSearch& search, Places& places) {
  for (const std::string& folder : search.debug_folders) {
    for (const std::string& place : {folder + '/' + std::string(base_name(path)), folder + path})
      places.insert(places.end(), {place, place + ".debug"});
  }
}

Places with_sysroots(const std::string& path, const SymbolSearch& search) {
  Places places;
  for (const std::string& sysroot : search.sysroots) places.push_back(sysroot + path);
  places.push_back(path);
  return places;
}

// Keeps the first problem.
bool try_place(const std::string& place, const Objection& objection, Located& located) {
  std::error_code ignored;
  if (std::filesystem::status(place, ignored).type() == std::filesystem::file_type::not_found) return false;
  std::string reason;
  try {
    const RegularFile file(place);
    reason = objection(file, elf::ElfFile(place.c_str()));
    if (reason.empty()) located = {.path = place, .modified_at = file.modified_at()};
  } catch (const std::runtime_error& error) {
    reason = error.what();
  }
  if (!reason.empty() && located.problem.empty()) located.problem = place + ' ' + reason;
  return reason.empty();
}

using Fetch = std::string (*)(std::string_view build_id);

Located first_fit(const Places& places, std::string_view build_id, std::initializer_list<Fetch> fetches,
                  const Objection& objection) {
  Located located;
  for (const std::string& place : places) {
    if (try_place(place, objection, located)) return located;
  }
  for (const Fetch fetch : fetches) {
    const std::string copy = fetch(build_id);
    located.is_from_server = !copy.empty() && try_place(copy, objection, located);
    if (located.is_from_server) break;
  }
  return located;
}

bool has_same_stamp(const RegularFile& file, const Module& module) {
  // tar and scp -p keep whole seconds only.
  const uint64_t seconds = module.modified_at - module.modified_at % 1'000'000'000;
  return file.size() == module.file_size &&
         (file.modified_at() == module.modified_at || file.modified_at() == seconds);
}

bool has_dwarf(const elf::ElfFile& file) {
  return !file.contents<char>(file.section_named(".debug_info")).empty() ||
         file.section_named(".zdebug_info") != nullptr;
}

}  // namespace

Located locate_binary(const Module& module, const SymbolSearch& search) {
  Places places = with_sysroots(module.path, search);
  add_by_name(module.path, search, places);
  add_by_build_id(module.build_id, search, places);
  const auto objection = [&](const RegularFile& file, const elf::ElfFile& elf) -> std::string {
    if (elf.is_elf() &&
        (module.build_id.empty() ? has_same_stamp(file, module) : elf.build_id() == module.build_id))
      return "";
    const bool may_be_a_copy = module.build_id.empty() && file.size() == module.file_size;
    return may_be_a_copy ? "was rebuilt since the run, or copied without its time (it has no build id)"
                         : "was rebuilt or replaced since the run";
  };
  return first_fit(places, module.build_id, {debuginfod::debug_file, debuginfod::binary}, objection);
}

Located locate_debug_file(const Module& module, const std::string& path, const SymbolSearch& search) {
  const elf::ElfFile binary(path.c_str());
  if (has_dwarf(binary)) return {path};
  Places places;
  for (const std::string& root : debug_roots(search)) {
    for (const std::string& known_as : {path, module.path}) {
      for (std::string& place : elf::debug_file_places(binary, known_as, root))
        places.push_back(std::move(place));
    }
  }
  if (const std::string_view link = elf::debug_link_of(binary); !link.empty())
    add_by_name(std::string(elf::folder_of(module.path)).append(link), search, places);
  add_by_name(module.path, search, places);
  // Stripped copies are passed over without a word.
  std::erase_if(places, [](const std::string& place) { return !has_dwarf(elf::ElfFile(place.c_str())); });
  return first_fit(places, binary.build_id(), {debuginfod::debug_file},
                   [&](const RegularFile&, const elf::ElfFile& debug) {
                     return elf::is_debug_file_of(debug, binary) ? "" : "is the debug file of another build";
                   });
}

Located locate_shared_part(const std::string& path, const SymbolSearch& search) {
  const elf::ElfFile debug(path.c_str());
  const Elf64_Shdr* section = debug.section_named(".gnu_debugaltlink");
  if (section == nullptr) return {};
  const std::span link = debug.contents<char>(section);
  const std::string name(elf::string_at(link, 0));
  const std::string_view build_id =
      std::string_view(link.data(), link.size()).substr(std::min(name.size() + 1, link.size()));

  Places places{std::string(elf::folder_of(elf::link_target(path))) + name};
  if (name.starts_with('/')) places = with_sysroots(name, search);
  add_by_build_id(build_id, search, places);
  add_by_name(
      name.starts_with(elf::kDebugRoot) ? name.substr(std::string_view(elf::kDebugRoot).size()) : name,
      search, places);
  Located located = first_fit(
      places, build_id, {debuginfod::debug_file}, [&](const RegularFile&, const elf::ElfFile& shared) {
        return !build_id.empty() && shared.build_id() == build_id ? "" : "is the dwz file of another build";
      });
  if (located.path.empty() && located.problem.empty())
    located.problem = "the dwz file " + name + " is missing";
  return located;
}

}  // namespace whofreed::report

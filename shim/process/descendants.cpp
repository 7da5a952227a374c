#include "shim/process/descendants.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <span>

#include "shim/base/fork_page.h"
#include "shim/base/lock.h"
#include "shim/base/memory.h"
#include "shim/loader/dynamic_section.h"
#include "shim/loader/modules.h"
#include "shim/loader/symbols.h"
#include "shim/process/settings.h"
#include "shim/process/start.h"
#include "shim/record/folder.h"
#include "shim/record/process_record.h"

namespace whofreed {
namespace {

constexpr std::string_view kPreload = "LD_PRELOAD=";
constexpr size_t kMostVariables = 32;
using CarriedEntry = FixedText<32>;

// Copies, since a program may write over its environment.
constinit std::array<char*, kMostVariables> variables{};
constinit size_t variable_count;
constinit std::string_view shim_path;

// With the equals sign.
std::string_view name_of(std::string_view entry) { return {entry.data(), entry.find('=') + 1}; }

bool sets(std::string_view entry, std::string_view name) {
  return entry.starts_with(name) && name_of(entry).size() == name.size() + 1;
}

bool is_shims(std::string_view entry) {
  return entry.starts_with(kVariablePrefix) || entry.starts_with(kPreload);
}

// glibc's own: a shell defines one that works only once the shell has started.
int set_variable(const char* name, const char* value, int replace) {
  return pointer_to<decltype(setenv)>(DynamicSection(libc_object()).resolve("setenv"))(name, value, replace);
}

// The loader takes a relative path from each new program's own folder.
void make_preload_absolute() {
  const std::string_view loaded_as = shim_object().l_name;
  const char* value = getenv("LD_PRELOAD");
  const std::string_view list = value != nullptr ? value : "";
  const size_t start = list.find(loaded_as);
  if (loaded_as.starts_with('/') || start == std::string_view::npos || shim_path.empty()) return;
  static constinit Path absolute;  // the stack may be small
  absolute << std::string_view(value, start) << shim_path << value + start + loaded_as.size();
  if (!absolute.overflowed()) set_variable("LD_PRELOAD", absolute.c_str(), 1);
}

void copy_variables() {
  for (char** entry = environ; entry != nullptr && *entry != nullptr && variable_count < variables.size();
       ++entry) {
    if (!std::string_view(*entry).starts_with(kVariablePrefix) || sets(*entry, kCarriedVariable)) continue;
    const size_t size = strlen(*entry) + 1;
    if (char* copy = permanent<char>(size))
      variables[variable_count++] = static_cast<char*>(memcpy(copy, *entry, size));
  }
}

void hide_carried_variables() {
  if (environ == nullptr || *environ == nullptr || !sets(*environ, kCarriedVariable)) return;
  for (long left = strtol(*environ + name_of(*environ).size(), nullptr, 10); left > 0 && *environ != nullptr;
       --left) {
    if (!is_shims(*environ)) return;
    ++environ;
  }
}

}  // namespace

void prepare_for_descendants() {
  aside([] {
    const Module* shim = module_of(shim_object());
    // The loader would split the path at these.
    if (shim != nullptr && shim->path.find_first_of(" :") == std::string_view::npos) shim_path = shim->path;
  });
  if (is_first_in_launch()) {
    export_destination(destination, set_variable);
    make_preload_absolute();
    if (!options.pools.empty()) set_variable(kPoolsVariable, options.pools.data(), 1);
  }
  if (const Lineage::Text text = lineage.text(); !text.empty()) set_variable(kRankVariable, text.c_str(), 1);
  copy_variables();
  hide_carried_variables();
}

ChildEnvironment::ChildEnvironment(char* const* given) : given_(given) {
  for (; given != nullptr && given[given_count_] != nullptr; ++given_count_) {
    const std::string_view entry = given[given_count_];
    if (entry.starts_with(kPreload)) preload_ = entry.data();
    if (sets(entry, kLaunchVariable)) lacks_launch_ = false;
  }
  lacks_shim_ = preload_ == nullptr || strstr(preload_, "libwhofreed") == nullptr;
  if (!is_idle && !destination.folder.empty()) foresee_new_program(shim_path.data());
  // After chroot, the loader would complain in the program's name.
  if (shim_path.empty() || (lacks_shim_ && access(shim_path.data(), R_OK) != 0))
    lacks_shim_ = lacks_launch_ = false;
}

size_t ChildEnvironment::room() const {
  if (!lacks_shim_ && !lacks_launch_) return 0;
  const size_t preload_size =
      kPreload.size() + shim_path.size() + 2 + (preload_ != nullptr ? strlen(preload_) : 0);
  return (given_count_ + variable_count + 3) * sizeof(char*) + sizeof(CarriedEntry) + preload_size;
}

char* const* ChildEnvironment::build(void* room) const {
  if (!lacks_shim_ && !lacks_launch_) return given_;
  const std::span given(given_, given_count_);
  auto* const entries = static_cast<char**>(room);
  char* const carried = reinterpret_cast<char*>(entries + given_count_ + variable_count + 3);
  char* const preload = carried + sizeof(CarriedEntry);
  char* preload_end = stpcpy(stpcpy(preload, kPreload.data()), shim_path.data());
  if (preload_ != nullptr) stpcpy(stpcpy(preload_end, ":"), preload_ + kPreload.size());

  char** next = entries;
  *next++ = carried;
  if (preload_ == nullptr) *next++ = preload;
  for (char* variable : std::span(variables).first(variable_count)) {
    const auto is_same = [&](std::string_view entry) { return entry.starts_with(name_of(variable)); };
    if (std::none_of(given.begin(), given.end(), is_same)) *next++ = variable;
  }
  stpcpy(carried, CarriedEntry(kCarriedVariable, '=', next - entries).c_str());
  for (char* entry : given) *next++ = entry == preload_ && lacks_shim_ ? preload : entry;
  *next = nullptr;
  return entries;
}

size_t ChildEnvironment::prefix_exports(char* const* built, std::string_view command, char* into) {
  size_t length = 0;
  const auto append = [&](std::string_view text) {
    if (into != nullptr) into[length + text.copy(into + length, text.size())] = '\0';
    length += text.size();
  };
  for (++built; *built != nullptr; ++built) {
    const std::string_view entry = *built;
    if (!is_shims(entry)) continue;
    append("export '");
    for (const char& letter : entry) append(letter == '\'' ? "'\\''" : std::string_view(&letter, 1));
    append("'; ");
  }
  append(command);
  return length;
}

}  // namespace whofreed

#include "shim/loader/modules.h"

#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <limits>

#include "shim/base/kernel.h"
#include "shim/base/lock.h"
#include "shim/base/mappings.h"
#include "shim/base/memory.h"
#include "shim/base/word_map.h"
#include "shim/loader/symbols.h"

namespace whofreed {

constinit LoaderRange loader_range{};

namespace {

constinit std::array<Module*, size_t{std::numeric_limits<ModuleId>::max()} + 1> modules{};
constinit size_t module_count;
constinit WordMap id_by_object;
constinit const Module* last_found;

// The objects that have been searched for functions to patch.
constinit WordMap searched_objects;

constinit std::array<const Module*, 4> private_modules{};

Path path_of(const link_map& object, const Image& image) {
  const std::string_view name = object.l_name;
  if (name.starts_with('/') || name.starts_with("linux-vdso")) return Path(name);
  // The program has no name here, and a relative one depends on the folder at the time of loading.
  const std::optional<Mapping> mapping = mapping_at(image.start());
  return mapping && mapping->name.view().starts_with('/') ? mapping->name : Path(name);
}

// The kernel maps the loader without reserving the 2 MiB between an old one's segments, so others move in.
uintptr_t end_of(const Image& image) {
  return image.bias == _r_debug.r_ldbase ? image.first_hole() : image.end();
}

Module describe(const Image& image, std::string_view path) {
  Module module{.is_loaded = true,
                .bias = image.bias,
                .start = image.start(),
                .end = end_of(image),
                .unwind_index = image.segment_address(PT_GNU_EH_FRAME),
                .path = path,
                .build_id = image.build_id()};
  if (const Elf64_Phdr* segment = module.unwind_index != 0 ? image.loaded_at(module.unwind_index) : nullptr) {
    module.tables = {pointer_to<std::byte>(image.bias + segment->p_vaddr), segment->p_filesz};
  }
  struct stat status {};
  if (module.build_id.empty() && kernel(SYS_newfstatat, AT_FDCWD, path.data(), &status, 0) == 0) {
    module.file_size = status.st_size;
    module.modified_at = status.st_mtim.tv_sec * kSecond + status.st_mtim.tv_nsec;
  }
  return module;
}

Module* add(const Module& wanted) {
  for (size_t id = module_count; id > 0; --id) {
    Module& known = *modules[id];
    if (known.bias == wanted.bias && known.path == wanted.path && known.build_id == wanted.build_id &&
        known.modified_at == wanted.modified_at) {
      known.is_loaded = true;
      return &known;
    }
  }
  auto* module = module_count + 1 < modules.size() ? permanent<Module>() : nullptr;
  if (module == nullptr) return nullptr;
  *module = wanted;
  module->id = static_cast<ModuleId>(module_count + 1);
  module->path = keep_text(wanted.path);
  module->build_id = keep_text(wanted.build_id);
  modules[module->id] = module;
  module_count = module->id;
  return module;
}

// The only one that can contain `address`.
const link_map* nearest_object(uintptr_t address) {
  const link_map* nearest = nullptr;
  for (const link_map* object = first_object(); object != nullptr; object = object->l_next) {
    if (object->l_addr <= address && (nearest == nullptr || object->l_addr > nearest->l_addr))
      nearest = object;
  }
  return nearest;
}

}  // namespace

const Module* module_of(const link_map& object) {
  if (const uint64_t id = id_by_object.find(address_of(&object))) return modules[id];
  const Image image = Image::of(object);
  if (image.segments.empty()) return nullptr;
  const Path path = path_of(object, image);
  Module described = describe(image, path.view());
  described.is_executable = &object == first_object();
  described.is_shim = &object == &shim_object() && !described.is_executable;
  const Module* module = add(described);
  if (module != nullptr) id_by_object.store(address_of(&object), module->id);
  return module;
}

const Module* module_at(uintptr_t address) {
  if (last_found != nullptr && last_found->is_loaded && last_found->contains(address)) return last_found;
  for (const Module* module : private_modules) {
    if (module != nullptr && module->contains(address)) return module;
  }
  const link_map* nearest = nearest_object(address);
  const Module* module = nearest != nullptr ? module_of(*nearest) : nullptr;
  return module != nullptr && module->contains(address) ? last_found = module : nullptr;
}

bool is_static_data_outside(uintptr_t address, const link_map* object) {
  const link_map* nearest = nearest_object(address);
  if (nearest == nullptr || nearest == object) return false;
  const Module* module = modules[id_by_object.find(address_of(nearest))];
  if (module == nullptr) aside([&] { module = module_of(*nearest); });
  return module != nullptr && module->contains(address);
}

void find_loader() {
  const Image image = Image::with_header(_r_debug.r_ldbase, _r_debug.r_ldbase);
  loader_range = {image.start(), end_of(image) - image.start()};
}

const Module* module_by_id(ModuleId id) { return modules[id]; }
std::span<Module* const> module_entries() { return modules; }

void add_private_module(const Image& image) {
  Module described = describe(image, "");
  described.is_shim = true;
  *std::find(private_modules.begin(), private_modules.end() - 1, nullptr) = add(described);
}

const link_map* first_unsearched_object() {
  const link_map* object = first_object();
  while (object != nullptr && searched_objects.find(address_of(object)) != 0) object = object->l_next;
  // With no memory to mark an object, the search would never end.
  return object != nullptr && searched_objects.store(address_of(object), 0) ? object : nullptr;
}

const Module* mark_searched(const link_map& object) {
  searched_objects.store(address_of(&object), 1);
  return module_of(object);
}

const Module* forget_module(uintptr_t block) {
  if (searched_objects.find(block) != 0) searched_objects.store(block, 0);
  Module* module = modules[id_by_object.find(block)];
  if (module == nullptr) return nullptr;
  id_by_object.store(block, 0);
  module->is_loaded = false;
  return module;
}

}  // namespace whofreed

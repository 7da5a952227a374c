// Shows each module, as it is loaded, to the hooks that work by patching.
#include "hooks/export.h"
#include "hooks/gpu/search.h"
#include "hooks/guard/search.h"
#include "hooks/mpi/search.h"
#include "hooks/pools/search.h"
#include "shim/base/lock.h"
#include "shim/process/module_watch.h"
#include "shim/process/start.h"

namespace whofreed {
namespace {

void search_module(const link_map& object, const Module& module) {
  const elf::ElfFile file(module.path.data(), module.build_id);
  hook_pools(object, module, file);
  find_guarded_functions(module, file);
  const RuntimeSymbols symbols(object, module, file);
  hook_mpi(symbols);
  hook_gpu(symbols);
}

}  // namespace

void watch_new_modules() {
  if (!are_pool_descriptions_loaded() || (Lock(), first_unsearched_object()) == nullptr) return;
  aside([] {
    while (const link_map* object = first_unsearched_object()) {
      const Module* module = mark_searched(*object);
      if (module != nullptr && !module->is_shim) search_module(*object, *module);
    }
  });
}

// Almost every module calls this, for gprof, before its constructors. So the shim starts before a constructor
// uses a pool or a runtime, even if nothing has called malloc yet.
WHOFREED_HOOK void __gmon_start__() {
  ensure_started();
  watch_new_modules();
}

}  // namespace whofreed

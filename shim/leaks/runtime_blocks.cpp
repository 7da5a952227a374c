#include "shim/leaks/runtime_blocks.h"

#include "common/libraries.h"
#include "shim/base/lock.h"
#include "shim/base/word_map.h"
#include "shim/heap/backend.h"
#include "shim/threads/thread_table.h"

namespace whofreed::leaks {
namespace {

enum SiteKind : uint64_t { kUnjudged, kProgramsSite, kMpisSite };

constinit WordMap kind_by_site;

bool has_frame_in_mpi(SiteId site) {
  std::array<trace::Frame, kMaxDepth> room;
  const std::span frames = sites.frames(site, room);
  return std::any_of(frames.begin(), frames.end(), [](trace::Frame frame) {
    return is_part_of_mpi(module_by_id(static_cast<ModuleId>(frame.module())));
  });
}

}  // namespace

void note_site_inside_mpi(SiteId site) {
  if (site == 0 || kind_by_site.find(site) == kMpisSite) return;
  const Lock lock;
  kind_by_site.store(site, kMpisSite);
}

bool is_part_of_mpi(const Module* module) {
  return module != nullptr && library_at(module->path) == Library::Mpi;
}

bool is_mpis_block(Actor allocated) {
  if (is_mpis_thread(allocated.thread)) return true;
  if (allocated.site == 0) return false;
  uint64_t kind = kind_by_site.find(allocated.site);
  if (kind == kUnjudged)
    kind_by_site.store(allocated.site, kind = has_frame_in_mpi(allocated.site) ? kMpisSite : kProgramsSite);
  return kind == kMpisSite;
}

bool is_runtimes_block(Actor allocated) {
  const Module* caller = calling_module(allocated.site);
  return caller != nullptr &&
         (is_in_loader(caller->start) || (!backend.pads() && backend.library() != &libc_object() &&
                                          caller == module_of(*backend.library())));
}

const Module* calling_module(SiteId site) {
  std::array<trace::Frame, 1> room;
  return site != 0 && !sites.frames(site, room).empty()
             ? module_by_id(static_cast<ModuleId>(room[0].module()))
             : nullptr;
}

}  // namespace whofreed::leaks

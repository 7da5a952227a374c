#include "shim/record/catalog.h"

#include <algorithm>

#include "shim/base/word_map.h"
#include "shim/process/settings.h"
#include "shim/record/trace_file.h"

namespace whofreed {
namespace {

// By the address of a name or a module, or by a site id with the top bit set.
constinit WordMap cited;

template <typename Write>
trace::Ref cite(uint64_t key, Write write) {
  if (const uint64_t known = cited.find(key); is_kept(known)) return static_cast<trace::Ref>(known);
  const trace::Ref ref = write();
  cited.store(key, ref);
  return ref;
}

}  // namespace

trace::Ref write_text(std::string_view text) {
  return text.empty() ? 0 : append(trace::Text{.length = text.size()}, std::as_bytes(std::span(text)));
}

trace::Ref cite_name(const char* name) {
  return cite(address_of(name), [&] { return write_text(name); });
}

void cite_module(ModuleId id) {
  const Module* module = module_by_id(id);
  if (module == nullptr) return;
  cite(address_of(module), [&] {
    return append(trace::Module{.id = id,
                                .path = write_text(module->path),
                                .build_id = write_text(module->build_id),
                                .is_executable = module->is_executable ? 1U : 0U,
                                .bias = module->bias,
                                .file_size = module->file_size,
                                .modified_at = module->modified_at});
  });
}

trace::Ref cite_stack(SiteId site) {
  if (site == 0) return 0;
  return cite(site | uint64_t{1} << 63, [&] {
    std::array<trace::Frame, kMaxDepth> buffer;
    const std::span frames = sites.frames(site, buffer);
    return write_stack(frames, frames.size() == options.depth);
  });
}

trace::Ref write_stack(std::span<trace::Frame> frames, bool truncated) {
  const auto end = std::remove_if(frames.begin(), frames.end(), [](trace::Frame frame) {
    const Module* module = module_by_id(static_cast<ModuleId>(frame.module()));
    return module != nullptr && module->is_shim;
  });
  const std::span shown(frames.begin(), end);
  for (const trace::Frame frame : shown) cite_module(static_cast<ModuleId>(frame.module()));
  return append(trace::Stack{.count = static_cast<uint32_t>(shown.size()), .truncated = truncated ? 1U : 0U},
                std::as_bytes(shown));
}

void reset_catalog() { cited.clear(); }

}  // namespace whofreed

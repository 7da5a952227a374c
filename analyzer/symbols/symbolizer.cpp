#include "analyzer/symbols/symbolizer.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <stdexcept>

#include "analyzer/symbols/binary.h"
#include "analyzer/symbols/names.h"
#include "analyzer/symbols/origin.h"

namespace whofreed::report {
namespace {

bool is_hooked(const Process& process, trace::Frame address) {
  return std::any_of(process.hooks.begin(), process.hooks.end(),
                     [&](const Hook& hook) { return hook.record.entry.bits == address.bits; });
}

}  // namespace

Symbolizer::Symbolizer() = default;
Symbolizer::~Symbolizer() = default;

const Stack& Symbolizer::stack(const Process& process, trace::Ref ref, const std::string& watched) {
  const auto raw = process.stacks.find(ref);
  return stack(process, raw != process.stacks.end() ? raw->second : RawStack{}, watched);
}

const Stack& Symbolizer::stack(const Process& process, const RawStack& raw, const std::string& watched) {
  Stack stack{.truncated = raw.truncated};
  static const Module no_module;
  for (const trace::Frame& address : raw.frames) {
    const Module* found = process.module_of(address);
    const Module& module = found != nullptr ? *found : no_module;
    const uint64_t offset = address.address() - module.bias;
    const std::vector<Frame>& frames = frames_at(module, offset);
    // The C library calls the watched functions by other names.
    if (stack.frames.empty() && !watched.empty() && !is_in_library(frames.front(), {"libc", "ld"})) {
      for (const Frame& frame : tail_frames_at(module, offset, watched)) {
        // Debug information may know a pool's function by another name than its description does.
        if (!is_hooked(process, trace::Frame::of(address.module(), frame.offset + module.bias)))
          stack.push_back(frame);
      }
    }
    for (const Frame& frame : frames) stack.push_back(frame);
  }
  return *stacks_.insert(std::move(stack)).first;
}

bool Symbolizer::is_at_hand(const Module& module) { return open(module).binary != nullptr; }

std::string Symbolizer::symbol_at(const Module& module, uint64_t address) {
  const Resolved& resolved = open(module);
  return resolved.binary ? resolved.binary->symbol_at(address - module.bias) : "";
}

const std::vector<std::string>& Symbolizer::inlined_into(const Module& module, const InlineQuery& query) {
  Resolved& resolved = open(module);
  const auto [entry, is_new] = resolved.inlined_into.try_emplace(query);
  if (is_new && resolved.binary) entry->second = resolved.binary->inlined_into(query);
  return entry->second;
}

Symbolizer::Resolved& Symbolizer::open(const Module& module) {
  Resolved*& known = by_address_[&module];
  if (known != nullptr) return *known;
  const bool by_stamp = module.build_id.empty();
  const auto [entry, is_new] = modules_.try_emplace(
      {module.path, module.build_id, by_stamp ? module.file_size : 0, by_stamp ? module.modified_at : 0});
  // The vDSO has a name but no file.
  if (is_new && !module.path.empty() && !module.path.starts_with("linux-vdso")) {
    try {
      entry->second.binary = std::make_unique<Binary>(module);
    } catch (const std::runtime_error& error) {
      std::error_code ignored;
      const bool missing =
          std::filesystem::status(module.path, ignored).type() == std::filesystem::file_type::not_found;
      problems_.push_back(fmt::format("{} {}, so its frames are shown as offsets", module.path,
                                      missing ? "is missing" : error.what()));
    }
  }
  known = &entry->second;
  return *known;
}

const std::vector<Frame>& Symbolizer::frames_at(const Module& module, uint64_t offset) {
  Resolved& resolved = open(module);
  std::vector<Frame>& frames = resolved.frames[offset];
  if (!frames.empty()) return frames;

  frames = resolved.binary ? resolved.binary->frames_at(offset) : std::vector<Frame>(1);
  for (Frame& frame : frames) {
    frame.module = module.path;
    frame.offset = offset;
    frame.build_id = module.build_id;
    frame.bare_function = bare_name(frame.function);
    frame.origin = origin_of(frame);
    // In a file with debug information, code without even a name was linked in stripped, like a static
    // runtime.
    if (frame.function.empty() && frame.line <= 0 && resolved.binary && resolved.binary->has_debug_info())
      frame.origin = std::min(frame.origin, Origin::System);
    if (resolved.binary && frame.origin != Origin::Runtime) {
      frame.source = sources_.line(frame.file, frame.line, resolved.binary->modified_at());
    }
  }
  return frames;
}

const std::vector<Frame>& Symbolizer::tail_frames_at(const Module& module, uint64_t offset,
                                                     const std::string& watched) {
  Resolved& resolved = open(module);
  const auto [entry, is_new] = resolved.tail_frames.try_emplace({offset, watched});
  std::vector<Frame>& frames = entry->second;
  if (!is_new || !resolved.binary) return frames;
  for (const TailCall& jump : resolved.binary->tail_calls(offset, watched)) {
    const std::vector<Frame>& calls = frames_at(module, jump.address);
    frames.insert(frames.end(), jump.exact ? calls.begin() : calls.end() - 1, calls.end());
    frames.back().tail_call = true;
    if (!jump.exact) {
      frames.back().line = 0;
      frames.back().source.clear();
    }
  }
  return frames;
}

}  // namespace whofreed::report

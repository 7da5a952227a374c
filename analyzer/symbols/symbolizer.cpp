#include "analyzer/symbols/symbolizer.h"

#include <algorithm>

#include "analyzer/symbols/origin.h"

namespace whofreed::report {
namespace {

// With its inlined calls and their names, one address could stand for megabytes.
constexpr size_t kMaxStackFrames = 8192;
constexpr size_t kMaxStackText = size_t{4} << 20;

bool is_hooked(const Process& process, trace::Frame address) {
  return std::any_of(process.hooks.begin(), process.hooks.end(),
                     [&](const Hook& hook) { return hook.record.entry.bits == address.bits; });
}

}  // namespace

const Stack& Symbolizer::stack(const Process& process, trace::Ref ref, const std::string& watched) {
  static const RawStack no_stack;
  const auto raw = process.stacks.find(ref);
  return stack(process, raw != process.stacks.end() ? raw->second : no_stack, watched);
}

const Stack& Symbolizer::stack(const Process& process, const RawStack& raw, const std::string& watched) {
  return *stacks_.insert(resolve(process, raw, watched)).first;
}

void Symbolizer::look_up(const Process& process, const RawStack& raw, const std::string& watched) {
  resolve(process, raw, watched);
}

std::string Symbolizer::symbol_at(const Module& module, uint64_t address) {
  return symbols_of(module).symbol_at(address - module.bias);
}

const std::vector<std::string>& Symbolizer::inlined_into(const Module& module, const InlineQuery& query) {
  return symbols_of(module).inlined_into(query);
}

const Architectures& Symbolizer::architectures(const Module& module, std::optional<uint64_t> offset) {
  return symbols_of(module).architectures(offset);
}

std::vector<std::string> Symbolizer::near_names(const Trace& trace, const std::string& wanted) {
  RankedNames ranked;
  for (const Process& process : trace.processes) {
    for (const auto& [id, module] : process.modules) {
      const RankedNames& names = symbols_of(module).near_names(wanted);
      ranked.insert(names.begin(), names.end());
    }
  }
  return nearest_of(ranked);
}

PackedSymbols Symbolizer::answers() const {
  PackedSymbols all;
  for (const auto& [key, symbols] : modules_) all.add(key.first, symbols.answers());
  return all;
}

Stack Symbolizer::resolve(const Process& process, const RawStack& raw, const std::string& watched) {
  Stack stack{.truncated = raw.truncated};
  static const Module no_module;
  size_t text = 0;
  for (const trace::Frame& address : raw.frames) {
    if (stack.frames.size() >= kMaxStackFrames || text >= kMaxStackText) {
      stack.truncated = true;
      break;
    }
    const Module* found = process.module_of(address);
    const Module& module = found != nullptr ? *found : no_module;
    ModuleSymbols& symbols = symbols_of(module);
    const uint64_t offset = address.address() - module.bias;
    const std::vector<Frame>& frames = symbols.frames_at(offset);
    // The C library calls the watched functions by other names.
    if (stack.frames.empty() && !watched.empty() && !is_in_library(frames.front(), {"libc", "ld"})) {
      for (const Frame& frame : symbols.tail_frames_at(offset, watched)) {
        // Debug information may know a pool's function by another name than its description does.
        if (!is_hooked(process, trace::Frame::of(address.module(), frame.offset + module.bias)))
          stack.push_back(frame);
      }
    }
    for (const Frame& frame : frames) {
      stack.push_back(frame);
      text += frame.function.size() + frame.file.size();
    }
  }
  return stack;
}

ModuleSymbols& Symbolizer::symbols_of(const Module& module) {
  ModuleSymbols*& known = by_address_[&module];
  if (known == nullptr)
    known = &modules_.try_emplace({key_of(module), module.packed}, module, surroundings_).first->second;
  return *known;
}

}  // namespace whofreed::report

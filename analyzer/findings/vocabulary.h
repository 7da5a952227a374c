// The names that every format uses for the trace's enums.
#pragma once

#include <initializer_list>
#include <optional>
#include <string_view>

#include "common/trace_format.h"

namespace whofreed::report {

inline constexpr size_t kKindCount = static_cast<size_t>(trace::Kind::Leak) + 1;

inline constexpr auto kKindNames = [] {
  std::array<std::string_view, kKindCount> names;
  for (size_t i = 0; i < names.size(); ++i) names[i] = trace::name(static_cast<trace::Kind>(i));
  return names;
}();

constexpr std::optional<trace::Kind> kind_named(std::string_view name) {
  for (size_t i = 0; i < kKindCount; ++i) {
    if (kKindNames[i] == name) return static_cast<trace::Kind>(i);
  }
  return std::nullopt;
}

template <typename Enum>
constexpr std::string_view pick(Enum value, std::initializer_list<std::string_view> names) {
  const auto index = static_cast<size_t>(value);
  return index < names.size() ? names.begin()[index] : "unknown";
}

constexpr std::string_view name(trace::Severity severity) {
  return pick(severity, {"error", "warning", "note"});
}

constexpr std::string_view name(trace::Role role) {
  return pick(role,
              {"bad-free", "free", "alloc", "call", "previous-free", "previous-alloc", "neighbour", "fault"});
}

constexpr std::string_view name(trace::PoolRole role) {
  return pick(role, {"alloc", "free", "realloc", "reset"});
}

constexpr std::string_view name(trace::GpuWork work) {
  return pick(work, {"other", "memory", "launch", "copy", "fill", "wait"});
}

// These four are empty for None.

constexpr std::string_view name(trace::Where where) {
  return pick(where, {"", "interior", "stack", "static", "mapped", "unmapped", "unknown", "other-rank"});
}

constexpr std::string_view name(trace::Detail detail) {
  return pick(detail, {"",
                       "wrong-family",
                       "wrong-size",
                       "wrong-alignment",
                       "ran-through",
                       "only-guard-end",
                       "fault-address",
                       "stack-overflow",
                       "many-threads",
                       "wrong-instance",
                       "wrong-allocator",
                       "ended-in-bulk",
                       "before-start",
                       "buffer-read",
                       "buffer-written",
                       "buffer-posted",
                       "out-of-memory",
                       "no-device-code",
                       "kernel-fault",
                       "indirect",
                       "access-read",
                       "access-written"});
}

constexpr std::string_view name(trace::Moment moment) {
  return pick(moment,
              {"", "free", "quarantine-end", "exit", "exec", "crash", "signal", "snapshot", "access"});
}

constexpr std::string_view name(trace::CallState state) { return pick(state, {"", "running", "threw"}); }

}  // namespace whofreed::report

#include "analyzer/trace/parse.h"

#include <fmt/core.h>

#include <stdexcept>

#include "analyzer/file_format.h"
#include "analyzer/trace/expansion.h"
#include "analyzer/trace/read_model.h"

namespace whofreed::report {
namespace {

// The report compares each with the others, and with each finding.
constexpr size_t kMaxHooks = 4096;

template <typename T>
std::optional<T> first(const Records& records) {
  std::optional<T> found;
  records.for_each<T>([&](const T& record, trace::Ref) {
    if (!found) found = record;
  });
  return found;
}

// A library that is loaded again and again has the same hooks each time. Returns whether all were kept.
bool merge_hooks(std::vector<Hook>& hooks) {
  const auto place_of = [](const Hook& hook) {
    return std::tuple(hook.record.entry.bits, hook.record.role, hook.record.state, hook.pool, hook.function,
                      hook.reason);
  };
  std::map<decltype(place_of(hooks.front())), size_t> indexes;
  std::vector<Hook> merged;
  for (Hook& hook : hooks) {
    const auto [entry, is_new] = indexes.try_emplace(place_of(hook), merged.size());
    if (is_new) {
      merged.push_back(std::move(hook));
    } else {
      merged[entry->second].record.calls += hook.record.calls;
      merged[entry->second].record.unknown_frees += hook.record.unknown_frees;
    }
  }
  merged.resize(std::min(merged.size(), kMaxHooks));
  hooks = std::move(merged);
  return indexes.size() <= kMaxHooks;
}

}  // namespace

std::optional<trace::Header> parse_header(std::string_view bytes) {
  trace::Header header;
  const std::string_view start = bytes.substr(0, sizeof(header));
  if (start.find_first_not_of('\0') == std::string_view::npos) return std::nullopt;
  const std::string_view magic(trace::kMagic.data(), trace::kMagic.size());
  if (!magic.starts_with(start.substr(0, magic.size()))) throw std::runtime_error("is not a whofreed trace");
  if (start.size() < sizeof(header)) return std::nullopt;
  std::memcpy(&header, start.data(), sizeof(header));
  require_format("trace", header.version, trace::kVersion);
  return header;
}

FileContents parse_file(std::string_view bytes) {
  const auto header = parse_header(bytes);
  if (!header) return {.problem = "was cut off before its first record"};
  const Records records(bytes.substr(0, std::min(header->used, trace::kMaxFileSize)));
  check_expansion(records);

  FileContents contents;
  const auto process = first<trace::Process>(records);
  // Evidence is worth showing even if the record that says whose it is was lost.
  if (process || first<trace::Finding>(records)) {
    contents.process = read_process(records, process.value_or(trace::Process{}));
    contents.process->header = *header;
    if (!merge_hooks(contents.process->hooks))
      contents.problem =
          fmt::format("has more than {} hooked functions; the calls of the rest are not counted", kMaxHooks);
  }
  if (const auto launch = first<trace::Launch>(records)) contents.launch = read_launch(records, *launch);

  if (bytes.size() < header->used) {
    contents.problem = fmt::format("was cut off after {} of {} bytes", bytes.size(), header->used);
  } else if (records.end() < header->used) {
    contents.problem = fmt::format("is damaged from byte {} of {}", records.end(), header->used);
  } else if (!process && !contents.launch) {
    contents.problem = "was cut off before it named its process";
  }
  return contents;
}

}  // namespace whofreed::report

#include "common/pools/description.h"

#include <cerrno>
#include <optional>

#include "common/destination.h"
#include "common/elf/mapped_file.h"
#include "common/elf/paths.h"
#include "common/environment.h"
#include "common/pools/built_ins.h"
#include "common/pools/pool_file.h"
#include "common/pools/text.h"

namespace whofreed::pools {
namespace {

constexpr size_t kLargestFile = 256 << 10;
constexpr size_t kLargestPack = 64 << 10;  // half of what the kernel allows one variable

struct Choices {
  std::vector<Pool> from_files;
  std::vector<const BuiltIn*> asked_for;
  std::vector<const BuiltIn*> left_out;
  bool has_defaults = true;
};

template <typename T>
bool has(const std::vector<T>& items, const T& item) {
  return std::find(items.begin(), items.end(), item) != items.end();
}

std::string cannot_read(std::string_view item, int error) {
  if (error == EISDIR) return joined(item, ": this is a folder; name a file of pool descriptions");
  if (error == ENODEV)
    return joined(item, ": each process reads the pool descriptions, so they must be a regular file");
  if (error == ENOENT && item.find_first_of("/.") == std::string_view::npos) {
    std::string_view name = item;
    consume(name, "no-");
    return joined(quote(item), " is neither a file nor a built-in pool", suggest_built_in(name));
  }
  return joined(item, ": cannot read the pool descriptions: ", describe_errno(error));
}

// The packed form is "path:length:text" for each file, one after the other.
std::optional<std::string_view> packed_text(std::string_view path) {
  std::string_view rest = variable(kPoolTextsVariable);
  while (!rest.empty()) {
    const std::string_view file = take_until(rest, ':');
    size_t length = 0;
    if (!parse_number(take_until(rest, ':'), length) || length > rest.size()) break;
    if (file == path) return rest.substr(0, length);
    rest.remove_prefix(length);
  }
  return std::nullopt;
}

std::string read_file(const std::string& path, std::vector<Pool>& pools) {
  if (const std::optional<std::string_view> text = packed_text(path)) return parse_pools(*text, path, pools);
  const elf::MappedFile file(path.c_str());
  if (file.error() != 0) return cannot_read(path, file.error());
  if (file.bytes().size() > kLargestFile)
    return joined(path, ": over 256 KiB, too large for pool descriptions");
  return parse_pools(file.bytes(), path, pools);
}

// False if the item is a file.
bool choose_by_name(std::string_view item, Choices& choices) {
  if (item == "none") {
    choices.has_defaults = false;
    return true;
  }
  const bool is_refused = consume(item, "no-");
  const BuiltIn* built_in = find_built_in(item);
  if (built_in != nullptr) (is_refused ? choices.left_out : choices.asked_for).push_back(built_in);
  return built_in != nullptr;
}

std::string choose(std::string_view selection, Choices& choices, std::string& absolute_selection) {
  std::vector<std::string> paths;
  for (const std::string_view item : split(selection, ":")) {
    if (item.empty()) continue;
    std::string absolute(item);
    if (!choose_by_name(item, choices)) {
      absolute = elf::absolute_path(item);
      if (has(paths, absolute)) continue;
      if (contains(absolute, ":")) return joined(absolute, ": the path of a pool file cannot have a colon");
      if (std::string problem = read_file(std::string(item), choices.from_files); !problem.empty())
        return problem;
      paths.push_back(absolute);
    }
    absolute_selection += joined(absolute_selection.empty() ? "" : ":", absolute);
  }
  return {};
}

// The user's own come first.
std::vector<Pool> pools_of(Choices choices) {
  std::vector<Pool> pools = std::move(choices.from_files);
  for (Pool& pool : pools) pool.was_asked_for = true;
  for (const BuiltIn& built_in : built_ins()) {
    const bool was_asked_for = has(choices.asked_for, &built_in);
    const bool is_wanted = was_asked_for || (built_in.is_default && choices.has_defaults);
    const bool is_replaced = std::ranges::find(pools, built_in.name, &Pool::name) != pools.end();
    if (is_wanted && !is_replaced && !has(choices.left_out, &built_in))
      pools.push_back(built_in.pool(was_asked_for));
  }
  return pools;
}

}  // namespace

Descriptions load_descriptions(std::string_view selection) {
  Descriptions result;
  Choices choices;
  result.problem = choose(selection, choices, result.selection);
  if (!result.problem.empty()) {
    choices = {};
    result.selection = selection;
  }
  result.pools = pools_of(std::move(choices));
  return result;
}

std::string pack_files(std::string_view selection) {
  std::string pack;
  for (const std::string_view item : split(selection, ":")) {
    if (!item.starts_with('/')) continue;
    const elf::MappedFile file(std::string(item).c_str());
    const std::string entry = joined(item, FixedText<32>(':', file.bytes().size(), ':').view(), file.bytes());
    if (file.error() == 0 && pack.size() + entry.size() <= kLargestPack) pack += entry;
  }
  return pack;
}

}  // namespace whofreed::pools

#include "common/pools/pool_file.h"

#include "common/pools/signature.h"
#include "common/pools/text.h"
#include "common/pools/toml_parser.h"

namespace whofreed::pools {
namespace {

constexpr size_t kLongestName = 63;
constexpr std::array<std::string_view, 10> kKeys{"name",  "module",  "alloc",          "free",    "realloc",
                                                 "reset", "handles", "passes_foreign", "inlined", "heap"};

// Only the first mistake is kept, so reading may go on after one.
class Reader {
 public:
  Reader(std::string_view file, std::vector<Pool>& pools) : file_(file), pools_(pools) {}

  std::string read(std::string_view text) {
    const toml::parse_result result = toml::parse(text);
    if (!result) {
      fail(result.error().source(), joined("not TOML: ", result.error().description()));
      return problem_;
    }
    if (result.table().empty()) fail({}, "there is no [[pool]] in this file");
    for (const auto& [key, value] : result.table()) {
      if (key != "pool" || !value.is_array_of_tables()) {
        fail(key.source(), joined("a description starts with the line [[pool]]; found ", quote(key)));
        continue;
      }
      for (const toml::node& table : *value.as_array()) read_pool(*table.as_table());
    }
    return problem_;
  }

 private:
  [[nodiscard]] std::string place(const toml::source_region& region) const {
    return joined(file_, ":", std::to_string(std::max(region.begin.line, 1U)));
  }

  void fail(const toml::source_region& region, std::string_view cause) {
    if (problem_.empty()) problem_ = joined(place(region), ": ", cause);
  }

  void read_pool(const toml::table& table) {
    Pool pool{.origin = place(table.source())};
    has_module_ = table.contains("module");
    for (const auto& [key, value] : table) read_key(key, value, pool);
    if (!table.contains("name")) fail(table.source(), "this pool has no 'name'");
    const auto allocates = [](const Signature& function) { return function.convention.gives_block(); };
    if (std::none_of(pool.functions.begin(), pool.functions.end(), allocates))
      fail(table.source(), joined("pool ", quote(pool.name), " has no 'alloc'"));
    pools_.push_back(std::move(pool));
  }

  void read_key(const toml::key& key, const toml::node& value, Pool& pool) {
    if (const auto* role = std::find(kRoleKeys.begin(), kRoleKeys.end(), key.str());
        role != kRoleKeys.end()) {
      for (const auto* text : strings(key, value))
        read_function(*text, static_cast<trace::PoolRole>(role - kRoleKeys.begin()), pool);
    } else if (key == "name") {
      read_name(value, pool);
    } else if (key == "module") {
      for (const auto* text : strings(key, value)) pool.modules.push_back(text->get());
    } else if (key == "handles") {
      pool.handles = handles(value);
    } else if (key == "passes_foreign") {
      pool.passes_foreign = flag(key, value);
    } else if (key == "inlined") {
      pool.inlining = flag(key, value) ? Inlining::Some : Inlining::None;
    } else if (key == "heap") {
      pool.is_heap = flag(key, value);
    } else {
      fail(key.source(), joined("unknown key ", quote(key), suggestion(key, kKeys)));
    }
  }

  void read_name(const toml::node& value, Pool& pool) {
    pool.name = value.value_or(std::string_view());
    const auto is_control = [](unsigned char letter) { return letter < ' ' || letter == 0x7f; };
    if (pool.name.empty() || pool.name.size() > kLongestName ||
        std::any_of(pool.name.begin(), pool.name.end(), is_control))
      fail(value.source(), "'name' must be one string of 1 to 63 printable bytes");
    if (pool.name == "heap")
      fail(value.source(), "the name 'heap' is taken: reports use it for malloc and new");
    for (const Pool& other : pools_) {
      if (other.name == pool.name)
        fail(value.source(),
             joined("the name ", quote(pool.name), " is taken by the pool at ", other.origin));
    }
  }

  void read_function(const toml::value<std::string>& text, trace::PoolRole role, Pool& pool) {
    Signature function;
    std::string cause = parse_signature(*text, role, function);
    const auto is_same = [&](const Signature& other) {
      return other.name == function.name && other.words.size() == function.words.size();
    };
    if (cause.empty() && std::any_of(pool.functions.begin(), pool.functions.end(), is_same))
      cause = "this pool already lists that function";
    if (cause.empty() && function.offset && !has_module_) cause = "an offset needs the pool's 'module'";
    if (!cause.empty()) fail(text.source(), joined("in ", quote(*text), ": ", cause));
    pool.functions.push_back(std::move(function));
  }

  std::vector<const toml::value<std::string>*> strings(std::string_view key, const toml::node& value) {
    std::vector<const toml::value<std::string>*> result;
    const auto add = [&](const toml::node& item) {
      if (item.value_or(std::string_view()).empty())
        return fail(item.source(), joined(quote(key), " must be a string or a list of strings, none empty"));
      result.push_back(item.as_string());
    };
    if (const toml::array* list = value.as_array()) {
      std::for_each(list->begin(), list->end(), add);
    } else {
      add(value);
    }
    return result;
  }

  bool flag(std::string_view key, const toml::node& value) {
    if (!value.is_boolean())
      fail(value.source(), joined(quote(key), " must be true or false, without quotes"));
    return value.value_or(false);
  }

  Handles handles(const toml::node& value) {
    if (value.is_boolean()) return value.value_or(false) ? Handles::Wide : Handles::No;
    const int64_t bits = value.value_exact<int64_t>().value_or(0);
    if (bits != 32 && bits != 64) fail(value.source(), "'handles' must be true, false, 32 or 64");
    return bits == 32 ? Handles::Narrow : Handles::Wide;
  }

  std::string_view file_;
  std::vector<Pool>& pools_;
  std::string problem_;
  bool has_module_ = false;  // the pool being read
};

}  // namespace

std::string parse_pools(std::string_view text, std::string_view file, std::vector<Pool>& pools) {
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff"))
    return joined(file, ":1: the file is UTF-16 or UTF-32; save it as UTF-8");
  return Reader(file, pools).read(text);
}

}  // namespace whofreed::pools

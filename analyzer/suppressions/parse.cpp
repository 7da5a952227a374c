#include <fmt/core.h>
#include <strings.h>

#include <span>
#include <stdexcept>

#include "analyzer/findings/vocabulary.h"
#include "analyzer/prose.h"
#include "analyzer/suppressions/suppression.h"
#include "common/pools/text.h"
#include "common/scanning.h"

namespace whofreed::report {
namespace {

using pools::quote;
using pools::split;
using pools::suggestion;
using Location = Suppression::Location;

constexpr size_t kMostLocations = 500;

// The first three in the order of Suppression::Type. Without the size that follows Addr and Value.
constexpr auto kMemcheckTypes = std::to_array<std::string_view>(
    {"Free", "Leak", "Addr", "Value", "Cond", "Jump", "Param", "Overlap", "User", "CoreMem", "Mempool",
     "FishyValue", "ReallocZero", "BadAlign", "BadSize", "SizeMismatch", "AlignMismatch"});
constexpr auto kLeakKinds =
    std::to_array<std::string_view>({"definite", "indirect", "possible", "reachable", "all", "none"});

// Pasting from a page brings no-break spaces, and joining files brings byte-order marks.
std::string_view without_blanks(std::string_view text) {
  for (size_t before = SIZE_MAX; text.size() < before;) {
    before = text.size();
    for (const std::string_view blank : {" ", "\t", "\f", "\x1a", "\xc2\xa0", "\xef\xbb\xbf"}) {
      consume(text, blank);
      if (text.ends_with(blank)) text.remove_suffix(blank.size());
    }
  }
  return text;
}

// In Valgrind's patterns a bracket is itself.
std::string glob_of(std::string_view pattern) {
  std::string glob;
  for (const char letter : pattern) glob += letter == '[' ? "[[]" : std::string(1, letter);
  return glob;
}

bool names_tool(std::string_view tools, const char* tool) {
  const auto names = split(tools, ",");
  return std::any_of(names.begin(), names.end(), [&](std::string_view name) {
    return strcasecmp(std::string(without_blanks(name)).c_str(), tool) == 0;
  });
}

class Parser {
 public:
  Parser(std::string_view text, const std::string& file) : rest_(text), file_(file) {}

  std::vector<Suppression> entries() {
    std::vector<Suppression> entries;
    while (next_line()) {
      if (content() != "{") {
        fail(fmt::format(
            "expected '{{' on a line of its own, not {}{}", quote(line_),
            line_.starts_with("==") ? "; remove Valgrind's messages from between the entries" : ""));
      }
      if (std::optional<Suppression> found = entry()) entries.push_back(std::move(*found));
    }
    return entries;
  }

 private:
  [[noreturn]] void fail(const std::string& problem) const {
    throw std::runtime_error(fmt::format("{}:{}: {}", file_, number_, problem));
  }

  // Skips those that are blank or a comment.
  bool next_line() {
    while (!rest_.empty()) {
      const size_t end = std::min(rest_.find_first_of("\r\n"), rest_.size());
      line_ = without_blanks(rest_.substr(0, end));
      rest_.remove_prefix(end);
      consume(rest_, "\r");
      consume(rest_, "\n");
      ++number_;
      if (!line_.empty() && !line_.starts_with('#')) return true;
    }
    return false;
  }

  // The line without a comment at its end.
  [[nodiscard]] std::string_view content() const {
    return without_blanks(line_.substr(0, std::min(line_.find(" #"), line_.find("\t#"))));
  }

  // False at the closing brace.
  bool next_line_of(const Suppression& entry) {
    if (!next_line() || content() == "{")
      fail(fmt::format("the entry of line {} lacks its '}}'", entry.line));
    return content() != "}";
  }

  std::optional<Suppression> entry() {
    Suppression entry{.file = file_, .line = number_};
    if (!next_line_of(entry)) fail("the entry is empty");
    entry.name = line_;
    const bool applies = next_line_of(entry) && read_type(entry);
    if (content() == "}") fail("the entry needs a name, then a line such as Memcheck:Leak, then its frames");
    while (next_line_of(entry)) {
      std::string_view text = content();
      if (!applies) continue;
      if (entry.locations.empty() && entry.is_for_leaks() && consume(text, "match-leak-kinds:")) {
        read_leak_kinds(text, entry);
      } else {
        entry.locations.push_back(location(text));
      }
      if (entry.locations.size() > kMostLocations) fail("an entry may have at most 500 frames");
    }
    if (!applies) return std::nullopt;
    if (std::all_of(entry.locations.begin(), entry.locations.end(),
                    [](const Location& each) { return each.by == Location::By::AnyFrames; })) {
      fail("the entry needs a line that begins with fun:, obj: or src:");
    }
    return entry;
  }

  // Whether it is one that can hide a finding.
  bool read_type(Suppression& entry) const {
    const std::string_view text = content();
    const size_t colon = text.find(':');
    if (colon == std::string_view::npos ||
        starts_with_any(text, {"fun:", "obj:", "src:", "match-leak-kinds:"}))
      fail(fmt::format("expected a line such as Memcheck:Leak after the entry's name, not {}", quote(text)));
    std::string_view type = without_blanks(text.substr(colon + 1));
    if (names_tool(text.substr(0, colon), "whofreed")) {
      const auto kind = kind_named(type);
      if (!kind) fail(fmt::format("{} is no kind of finding{}", quote(type), suggestion(type, kKindNames)));
      entry.type = Suppression::Type::Own;
      entry.kind = *kind;
      return true;
    }
    if (!names_tool(text.substr(0, colon), "Memcheck")) return false;
    if (starts_with_any(type, {"Addr", "Value"}))
      type = type.substr(0, type.find_last_not_of("0123456789") + 1);
    const size_t index = index_of(type, kMemcheckTypes, "type of Memcheck's");
    entry.type =
        static_cast<Suppression::Type>(std::min(index, static_cast<size_t>(Suppression::Type::Addr)));
    return index <= static_cast<size_t>(Suppression::Type::Addr);
  }

  void read_leak_kinds(std::string_view list, Suppression& entry) const {
    entry.matches_direct = entry.matches_indirect = false;
    if (without_blanks(list).empty()) fail("match-leak-kinds needs a list, such as definite,indirect");
    for (const std::string_view word : split(list, ",")) {
      const std::string_view kind = kLeakKinds[index_of(without_blanks(word), kLeakKinds, "kind of leak")];
      entry.matches_direct |= kind == "definite" || kind == "all";
      entry.matches_indirect |= kind == "indirect" || kind == "all";
    }
  }

  [[nodiscard]] size_t index_of(std::string_view word, std::span<const std::string_view> known,
                                std::string_view what) const {
    const auto found = std::find(known.begin(), known.end(), word);
    if (found == known.end()) fail(fmt::format("{} is no {}{}", quote(word), what, suggestion(word, known)));
    return static_cast<size_t>(found - known.begin());
  }

  [[nodiscard]] Location location(std::string_view text) const {
    if (text == "...") return {Location::By::AnyFrames};
    if (!starts_with_any(text, {"fun:", "obj:", "src:"}))
      fail(fmt::format("expected fun:, obj:, src:, '...' or '}}', not {}", quote(text)));
    const std::string_view pattern = without_blanks(text.substr(4));
    if (text.starts_with("obj:")) return {Location::By::Object, glob_of(pattern)};
    // Frames have their symbols without versions.
    if (text.starts_with("fun:"))
      return {Location::By::Function, glob_of(pattern.substr(0, pattern.find('@')))};
    const size_t colon = pattern.rfind(':');
    Location source{Location::By::Source, glob_of(pattern.substr(0, colon))};
    if (colon == std::string_view::npos) return source;
    if (!parse_number(pattern.substr(colon + 1), source.line) || source.line <= 0)
      fail(fmt::format("expected src:FILE or src:FILE:LINE, not {}", quote(text)));
    return source;
  }

  std::string_view rest_;
  const std::string& file_;
  std::string_view line_;
  size_t number_ = 0;
};

}  // namespace

std::vector<Suppression> parse_suppressions(std::string_view text, const std::string& file) {
  return Parser(text, file).entries();
}

}  // namespace whofreed::report

#include "analyzer/suppressions/entry_tree.h"

#include <gmock/gmock.h>

#include "analyzer/prose.h"

namespace whofreed::report {
namespace {

using testing::UnorderedElementsAre;

// Each entry is its frames with commas between them. A caller that ends in "?" is optional.
std::vector<size_t> entries_matching(const std::vector<std::string>& entries,
                                     const std::vector<std::string>& stack) {
  std::string text;
  for (const std::string& frames : entries)
    text += "{\nname\nMemcheck:Free\n" + replaced(frames, ",", "\n") + "\n}\n";
  const std::vector<Suppression> parsed = parse_suppressions(text, "test.supp");
  std::vector<Caller> callers;
  callers.reserve(stack.size());
  for (const std::string& name : stack)
    callers.push_back({.functions = {replaced(name, "?", ""), "alias"}, .is_optional = name.ends_with('?')});
  return EntryTree(parsed).matching(callers);
}

TEST(EntryTrees, EntriesThatBeginAlikeAreToldApart) {
  EXPECT_THAT(entries_matching(
                  {"fun:free,fun:a,fun:main", "fun:free,fun:b,fun:main", "fun:free,fun:a", "fun:free,fun:a",
                   "fun:free,fun:a,fun:main,fun:more", "fun:a", "fun:alias,fun:?,fun:m*"},
                  {"free", "a", "main"}),
              UnorderedElementsAre(0, 2, 3, 6));
}

TEST(EntryTrees, ASymbolIsFoundPastAnyFramesAndOptionalOnes) {
  EXPECT_THAT(entries_matching({"fun:free,fun:b", "fun:free,fun:jump,fun:b", "fun:free,fun:main",
                                "fun:free,...,fun:main", "...,fun:b,...,fun:free", "...,fun:b,fun:main,..."},
                               {"free", "jump?", "leap?", "b", "main"}),
              UnorderedElementsAre(0, 1, 3, 5));
}

}  // namespace
}  // namespace whofreed::report

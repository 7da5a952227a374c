#include <set>

#include "common/pools/built_ins.h"
#include "tests/unit/pools/support.h"

namespace whofreed::pools {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

Signature signature(const std::string& alloc) {
  return parsed(pool_with(alloc, "module = 'm'")).at(0).functions.at(0);
}

std::vector<std::string> names(const std::string& selection) {
  std::vector<std::string> result;
  for (const Pool& pool : load_descriptions(selection).pools) result.push_back(pool.name);
  return result;
}

TEST(Signature, FloatTakesNoPosition) {
  const Convention call = signature("A::f(this, float, _, count32, size, *ptr + 0x10) -> -1").convention;
  EXPECT_EQ(call.pool.position, 0);
  EXPECT_EQ(call.count.position, 2);
  EXPECT_TRUE(call.count.is_32_bits);
  EXPECT_EQ(call.size.position, 3);
  EXPECT_FALSE(call.size.is_32_bits);
  EXPECT_EQ(call.place.position, 4);
  EXPECT_EQ(call.place_offset, 16);
  EXPECT_EQ(call.success.test, Success::Test::IntEquals);
  EXPECT_EQ(call.success.value, -1);
  EXPECT_EQ(signature("f(*ptr) -> true").convention.success.test, Success::Test::BoolEquals);
}

TEST(Signature, NamesMayHaveBracketsOfTheirOwn) {
  for (const std::string name :
       {"A::operator()", "operator new[]", "(anonymous namespace)::f", "A<void (*)(int), 2>::f"})
    EXPECT_EQ(signature(name + " (size)").name, name);
  EXPECT_EQ(signature("0x1a40(size)").offset, 0x1a40);
}

TEST(PoolFile, ReadsListsAndFlagsFromWindows) {
  const Pool pool =
      parsed(
          "\xef\xbb\xbf[[pool]]\r\nname = 'p'\r\nmodule = ['a', 'b']\r\nalloc = ['f()', 'g(size)']\r\n"
          "handles = 32\r\ninlined = true\r\npasses_foreign = true\r\n")
          .at(0);
  EXPECT_THAT(pool.modules, ElementsAre("a", "b"));
  EXPECT_EQ(pool.functions.size(), 2);
  EXPECT_EQ(pool.handles, Handles::Narrow);
  EXPECT_EQ(pool.inlining, Inlining::Some);
  EXPECT_TRUE(pool.passes_foreign && !pool.is_heap);
  EXPECT_EQ(pool.origin, "f.toml:1");
}

TEST(PoolFile, EachMistakeHasFileLineAndCause) {
  const std::vector<std::tuple<std::string, int, std::string>> mistakes{
      {"", 1, "no [[pool]]"},
      {"\xff\xfe[", 1, "UTF-16"},
      {"[pool]\nname = 'p'", 1, "[[pool]]"},
      {"[[pool]]\nname = p", 2, "not TOML"},
      {"[[pool]]\nalloc = 'f()'", 1, "no 'name'"},
      {"[[pool]]\nname = 'p'", 1, "no 'alloc'"},
      {"[[pool]]\nname = 1.5\nalloc = 'f()'", 2, "'name' must be"},
      {"[[pool]]\nname = 'heap'\nalloc = 'f()'", 2, "taken"},
      {pool_with("f()") + pool_with("g()"), 5, "taken by the pool at f.toml:1"},
      {pool_with("f()", "fere = 'g(ptr)'"), 4, "did you mean 'free'?"},
      {pool_with("f()", R"("\u001b\n" = 1)"), 4,
       "unknown key '?"
       "?'"},
      {pool_with("f()", "free = [\n'g(ptr)',\n3]"), 6, "must be a string"},
      {pool_with("f()", "inlined = 'true'"), 4, "true or false"},
      {pool_with("f()", "handles = 16"), 4, "32 or 64"},
      {pool_with("f()", "free = 'g(pool)'"), 4, "must be 'ptr'"},
      {pool_with("f()", "reset = 'g(ptr)'"), 4, "takes no block"},
      {pool_with("f(size)", "free = 'f(ptr)'"), 4, "already lists"},
      {pool_with("f"), 3, "parentheses"},
      {pool_with("(size)"), 3, "no name"},
      {pool_with("void *f(size)"), 3, "return type"},
      {pool_with("f(size_t)"), 3, "did you mean 'size'?"},
      {pool_with("f(size, size32)"), 3, "repeats"},
      {pool_with("f(ptr)"), 3, "'*ptr'"},
      {pool_with("f(count)"), 3, "needs a 'size'"},
      {pool_with("f(..., size)"), 3, "last"},
      {pool_with("f(*ptr+70000)"), 3, "65535"},
      {pool_with("f(size) -> 0"), 3, "needs '*ptr'"},
      {pool_with("f(*ptr) -> OK"), 3, "status"},
      {pool_with("0x10(size)"), 3, "'module'"},
      {pool_with("f(_,_,_,_,_,_,_,_,_,_,_,_,_,_,_,_,size)"), 3, "too many"},
  };
  for (const auto& [text, line, cause] : mistakes) {
    std::vector<Pool> pools;
    EXPECT_THAT(parse_pools(text, "f.toml", pools), AllOf(StartsWith("f.toml:" + std::to_string(line) + ": "),
                                                          HasSubstr(cause), Not(HasSubstr("\n"))))
        << text;
  }
}

TEST(BuiltIns, AreWhatTheirTextSays) {
  const auto facts = [](const Pool& pool) {
    std::set<std::pair<trace::PoolRole, std::string>> functions;
    for (const Signature& each : pool.functions) functions.emplace(each.convention.role, each.text);
    return std::tuple(pool.name, functions, pool.handles, pool.passes_foreign, pool.inlining, pool.is_heap);
  };
  for (const BuiltIn& built_in : built_ins())
    EXPECT_EQ(facts(built_in.pool(true)), facts(parsed(std::string(built_in.text)).at(0)));
  EXPECT_EQ(find_built_in("own-new")->pool(false).functions.size(), 20);
}

TEST(Selection, SwitchesBuiltInsOnAndOff) {
  EXPECT_THAT(names(""), AllOf(Contains("openssl-secure"), Not(Contains("apr"))));
  EXPECT_THAT(names("apr::no-umpire"), AllOf(Contains("apr"), Contains("own-new"), Not(Contains("umpire"))));
  EXPECT_THAT(names("umpire:none"), ElementsAre("umpire"));
  EXPECT_FALSE(load_descriptions("").pools[0].was_asked_for);
  EXPECT_TRUE(load_descriptions("none:umpire").pools[0].was_asked_for);
}

TEST(Selection, FileReplacesBuiltInAndIsPassedOnByAbsolutePath) {
  const Scratch scratch;
  const std::string path = scratch.write("a.toml", "[[pool]]\nname = 'umpire'\nalloc = 'f()'");
  const std::filesystem::path before = std::filesystem::current_path();
  std::filesystem::current_path(scratch.path(""));
  const Descriptions result = load_descriptions("none:umpire:a.toml:./a.toml");
  std::filesystem::current_path(before);
  ASSERT_EQ(result.pools.size(), 1);
  EXPECT_EQ(result.pools[0].origin, "a.toml:1");
  EXPECT_EQ(result.selection, "none:umpire:" + std::filesystem::canonical(path).string());
}

TEST(Selection, UnusableFileLeavesTheDefaults) {
  const Scratch scratch;
  const std::vector<std::pair<std::string, std::string>> cases{
      {scratch.path("absent.toml"), "No such file"},
      {scratch.path(""), "folder"},
      {"/dev/null", "regular file"},
      {scratch.write("huge.toml", std::string(1 << 20, '\n')), "too large"},
      {"glib-slices", "did you mean 'glib-slice'?"},
  };
  for (const auto& [item, cause] : cases) {
    EXPECT_THAT(load_descriptions(item).problem, AllOf(HasSubstr(item), HasSubstr(cause)));
    EXPECT_EQ(names("none:" + item), names(""));
  }
}

}  // namespace
}  // namespace whofreed::pools

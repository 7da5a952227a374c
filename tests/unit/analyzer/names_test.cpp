#include "analyzer/symbols/names.h"

#include <gtest/gtest.h>

#include "analyzer/prose.h"

namespace whofreed::report {
namespace {

TEST(Names, SymbolsBecomeSourceNames) {
  EXPECT_EQ(demangle("_ZN4Grid4growEi.cold"), "Grid::grow(int)");
  EXPECT_EQ(demangle("parse.constprop.0"), "parse");
  EXPECT_EQ(demangle("fopen@@GLIBC_2.2.5"), "fopen");
  EXPECT_EQ(demangle("__mesh_MOD_refine"), "mesh::refine");
  EXPECT_EQ(demangle("_ZN3std6thread5spawn17h0123456789abcdefE"), "std::thread::spawn");
  EXPECT_EQ(demangle("_Znot_mangled"), "_Znot_mangled");
}

TEST(Names, ABareNameHasNoTypes) {
  EXPECT_EQ(bare_name("void std::vector<int>::push<int>(int&&) const"), "std::vector::push");
  EXPECT_EQ(bare_name("std::vector<int> mine::load<int>(char const*)"), "mine::load");
  EXPECT_EQ(bare_name("Pool::operator new(unsigned long)"), "Pool::operator new");
  EXPECT_EQ(bare_name("bool operator< <int>(A<int>, A<int>)"), "operator< ");
  EXPECT_EQ(bare_name("(anonymous namespace)::Job::operator()(int) const"), "Job::operator()");
}

TEST(Names, StandardTypesAreSpelledAsPeopleDo) {
  const std::string text = "std::__cxx11::basic_string<char, std::char_traits<char>, std::allocator<char> >";
  EXPECT_EQ(shortened("load(std::vector<" + text + ", std::allocator<" + text + " > > const&)", 80),
            "load(std::vector<std::string> const&)");
}

TEST(Names, ALongNameLosesItsInnermostPartsFirst) {
  const std::string name = "Cache<Key<Pair<First, Second>>>::operator<<(Entry<int> const&, bool)";
  EXPECT_EQ(shortened(name, 60), "Cache<Key<Pair<...>>>::operator<<(Entry<int> const&, bool)");
  EXPECT_EQ(shortened(name, 30), "Cache<...>::operator<<(...)");
  EXPECT_EQ(shortened(name, 10), "Cache::...");
}

TEST(Prose, OnlyHarmlessCharactersArePrinted) {
  EXPECT_EQ(printable("caf\xc3\xa9 \xe6\x97\xa5"), "caf\xc3\xa9 \xe6\x97\xa5");
  EXPECT_EQ(printable("\x1b[2J\n\x7f"), R"(\x1b[2J\x0a\x7f)");
  EXPECT_EQ(printable("\xc2\x9b \xc0\xaf \xed\xa0\x80 \xe6\x97"),
            R"(\xc2\x9b \xc0\xaf \xed\xa0\x80 \xe6\x97)");
}

TEST(Prose, NumbersAndLists) {
  EXPECT_EQ(counted(1234567, "process"), "1,234,567 processes");
  EXPECT_EQ(counted(1, "byte"), "1 byte");
  EXPECT_EQ(byte_size(1536), "1.5 KiB");
  EXPECT_EQ(byte_size(UINT64_MAX), "16.0 EiB");
  EXPECT_EQ(join_some({"a", "b", "c"}, 3), "a, b and c");
  EXPECT_EQ(join_some({"a", "b", "c", "d"}, 2), "a, b and 2 more");
}

}  // namespace
}  // namespace whofreed::report

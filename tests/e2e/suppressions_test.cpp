// Suppression files, those of Valgrind itself among them.
#include "tests/e2e/harness/judge.h"
#include "tests/e2e/harness/sandbox.h"

namespace whofreed::e2e {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

class Suppressions : public Sandbox {
 protected:
  void record(const std::string& command) { shell("whofreed record --leaks -o trace " + command); }

  std::string text(const std::string& arguments) {
    return unwrapped(shell("whofreed report " + arguments + " 2>&1").out);
  }

  // The kinds that are left by a file of one entry.
  std::vector<std::string> left_by(const std::string& lines) {
    output_of("printf '%s\\n' { entry " + lines + " } > one.supp");
    return report("--suppressions one.supp trace").problems();
  }
};

TEST_F(Suppressions, GeneratedOnesHideAllAndAreCounted) {
  record("assorted_bugs twice twice invalid leak hand-off");
  EXPECT_EQ(shell("whofreed report --gen-suppressions all.supp trace").status, 1);
  const Report hidden = report("--suppressions all.supp trace");
  EXPECT_EQ(hidden.status, 0);
  EXPECT_THAT(hidden.findings, IsEmpty());
  EXPECT_THAT(text("--suppressions all.supp trace"),
              AllOf(HasSubstr("suppressions hide 4 findings"), HasSubstr("entries that matched: 4 of 4"),
                    HasSubstr("1 finding, 2 times: double-free in free_twice"), HasSubstr("all.supp:1")));
  EXPECT_EQ(shell("whofreed run --suppressions all.supp assorted_bugs twice invalid").status, 0);
  EXPECT_EQ(shell("whofreed run --suppressions all.supp assorted_bugs twice twice-more").status, 23);
  for (const std::string bare : {"trace --gen-suppressions", "--gen-suppressions=all trace"})
    EXPECT_EQ(shell("whofreed report " + bare).out, output_of("cat all.supp"));
}

TEST_F(Suppressions, GeneratingLosesNoFile) {
  record("assorted_bugs twice");
  shell("echo mine > notes; whofreed report --gen-suppressions used.supp trace");
  EXPECT_THAT(text("--gen-suppressions notes trace"), HasSubstr("holds something else"));
  EXPECT_EQ(output_of("cat notes"), "mine\n");
  for (const std::string options : {"--gen-suppressions used.supp --suppressions used.supp",
                                    "--suppressions used.supp --gen-suppressions used.supp"})
    EXPECT_THAT(text(options + " trace"), HasSubstr("would lose the entries"));
  EXPECT_THAT(text("--gen-suppressions=no trace"), HasSubstr("#1 error"));
  EXPECT_FALSE(exists("no"));
}

TEST_F(Suppressions, AnEntryHidesOnlyWhatItDescribes) {
  record("assorted_bugs twice leak");
  const std::vector<std::string> both{"double-free", "leak"};
  for (const char* lines :
       {"Memcheck:Free fun:free fun:free_twice fun:main", "Memcheck:Free ... fun:main",
        "Memcheck:Free 'fun:f?ee' 'obj:*/assorted_bugs'", "Memcheck:Free ... src:assorted_bugs.c:13",
        "whofreed:double-free fun:malloc fun:free_twice"})
    EXPECT_EQ(left_by(lines), std::vector<std::string>{"leak"}) << lines;
  EXPECT_EQ(left_by("Memcheck:Leak fun:malloc ... fun:main"), std::vector<std::string>{"double-free"});
  for (const char* lines :
       {"Memcheck:Free fun:free_twice", "Memcheck:Free fun:free fun:main", "Memcheck:Free fun:malloc",
        "Memcheck:Free ... src:assorted_bugs.c:12", "Memcheck:Cond 'fun:*'", "Helgrind:Race 'fun:*'",
        "Memcheck:Leak 'match-leak-kinds: reachable,possible' 'fun:*'"})
    EXPECT_EQ(left_by(lines), both) << lines;
}

TEST_F(Suppressions, AnAddressEntryHidesAGuardedAccess) {
  record("--guard size=40 assorted_bugs read-freed");
  EXPECT_THAT(left_by("Memcheck:Addr1 fun:main"), testing::ElementsAre("use-after-free"));
  EXPECT_THAT(left_by("Memcheck:Addr1 fun:read_freed"), IsEmpty());
}

TEST_F(Suppressions, ValgrindAndWhofreedReadEachOthers) {
  output_of(R"(cat > app.cpp << 'END'
struct Grid {
  int* cells = new int[8];
  ~Grid() { delete cells; }
};
namespace {
void lose() { for (int count = 0; count < 10; ++count) new long; }
}
int main() {
  Grid grid;
  lose();
  char* text = new char;
  delete text;
  delete text;
}
END
    g++ -gdwarf-4 -w app.cpp -o app
    valgrind -q --leak-check=full --gen-suppressions=all ./app 2>&1 | grep -v ^== > theirs.supp)");
  record("./app");
  EXPECT_EQ(report().problems().size(), 3U);
  EXPECT_THAT(report("--suppressions theirs.supp trace").problems(), IsEmpty());
  EXPECT_THAT(left_by("Memcheck:Free ... fun:Grid::~Grid"), Not(testing::Contains("mismatched-free")));
  shell("whofreed report --gen-suppressions ours.supp trace");
  EXPECT_EQ(output_of("valgrind -q --leak-check=full --suppressions=ours.supp ./app 2>&1"), "");
}

TEST_F(Suppressions, TheFilesOfInstalledPackagesAreRead) {
  record("assorted_bugs twice");
  const std::string options = output_of(R"(shopt -s nullglob
    printf -- '--suppressions %s ' /usr/share/openmpi/*.supp /usr/lib{,exec}/valgrind/*.supp \
      /usr/share/glib-2.0/valgrind/*.supp)");
  EXPECT_THAT(text(options + "trace"), AllOf(HasSubstr("#1 error"), HasSubstr("entries that matched: 0 of"),
                                             Not(HasSubstr("0 of 0"))));
}

}  // namespace
}  // namespace whofreed::e2e

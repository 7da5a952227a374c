// A program that is built with a sanitizer is refused in one line, however the runtime is linked.
#include "tests/e2e/harness/sandbox.h"

namespace whofreed::e2e {
namespace {

class Sanitizers : public Sandbox {
 protected:
  void compile(const std::string& compiler) {
    output_of("echo 'int puts(const char*); int main(void) { puts(\"ran\"); }' | " + compiler +
              " -x c - -o program");
  }

  void expect_refusal(const std::string& compiler, const std::string& name) {
    compile(compiler);
    for (const char* start :
         {"whofreed run", "whofreed record", "install_in .; LD_PRELOAD=lib/libwhofreed.so"}) {
      SCOPED_TRACE(compiler + ", " + start);
      const Outcome outcome =
          shell(start + std::string(" ./program; status=$?; compgen -G 'whofreed.*'; exit $status"));
      EXPECT_EQ(outcome.status, 126);
      EXPECT_EQ(outcome.out, "");
      EXPECT_THAT(outcome.err,
                  testing::MatchesRegex("whofreed: [^\n]*cannot watch ./program: it is built with " + name +
                                        ", [^\n]*-fsanitize\n"));
    }
  }
};

TEST_F(Sanitizers, Address) {
  expect_refusal("gcc -fsanitize=address", "AddressSanitizer");
  expect_refusal("gcc -fsanitize=address -static-libasan -s", "a sanitizer");
  expect_refusal("clang -fsanitize=address -s", "AddressSanitizer");
}

TEST_F(Sanitizers, Thread) {
  expect_refusal("gcc -fsanitize=thread", "ThreadSanitizer");
  expect_refusal("gcc -fsanitize=thread -static-libtsan -s", "a sanitizer");
  expect_refusal("clang -fsanitize=thread -s", "ThreadSanitizer");
}

TEST_F(Sanitizers, Leak) {
  expect_refusal("gcc -fsanitize=leak", "LeakSanitizer");
  expect_refusal("clang -fsanitize=leak -s", "LeakSanitizer");
}

TEST_F(Sanitizers, Memory) { expect_refusal("clang -fsanitize=memory -s", "MemorySanitizer"); }

TEST_F(Sanitizers, UndefinedBehaviourIsWatched) {
  for (const std::string compiler : {"gcc", "clang"}) {
    compile(compiler + " -fsanitize=undefined");
    EXPECT_EQ(output_of("whofreed run ./program"), "ran\n");
  }
}

TEST_F(Sanitizers, ChildIsRefusedToo) {
  compile("gcc -fsanitize=address");
  const Outcome outcome = shell("whofreed run sh -c './program; echo $?'");
  EXPECT_EQ(outcome.out, "126\n");
  EXPECT_THAT(outcome.err, testing::HasSubstr("built with AddressSanitizer"));
}

}  // namespace
}  // namespace whofreed::e2e

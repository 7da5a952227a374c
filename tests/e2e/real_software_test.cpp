// Software that was not written for these tests runs unchanged, and nothing is reported.
#include "tests/e2e/harness/sandbox.h"

namespace whofreed::e2e {
namespace {

class RealSoftware : public Sandbox {
 protected:
  void expect_unchanged(const std::string& script) {
    const std::string command = "bash -eu -o pipefail \"$SOURCES/software/" + script + "\"";
    const std::string alone = output_of("mkdir alone; cd alone; " + command);
    const Outcome watched = shell("mkdir watched; cd watched; whofreed run -o ../trace " + command);
    EXPECT_EQ(watched.status, 0) << watched.err;
    EXPECT_EQ(watched.out, alone);
    EXPECT_GT(report().allocations(), 10000);
  }
};

TEST_F(RealSoftware, Python) { expect_unchanged("python.sh"); }
TEST_F(RealSoftware, Git) { expect_unchanged("git.sh"); }
TEST_F(RealSoftware, Sqlite) { expect_unchanged("sqlite.sh"); }
TEST_F(RealSoftware, Clang) { expect_unchanged("clang.sh"); }
TEST_F(RealSoftware, ParallelMake) { expect_unchanged("make.sh"); }
TEST_F(RealSoftware, Redis) { expect_unchanged("redis.sh"); }
TEST_F(RealSoftware, Gdb) { expect_unchanged("gdb.sh"); }

TEST_F(RealSoftware, PythonWithABugThroughCtypes) {
  const Outcome outcome = shell(R"(whofreed run -o trace python3 -c '
import ctypes
libc = ctypes.CDLL("libc.so.6")
libc.malloc.restype = ctypes.c_void_p
block = ctypes.c_void_p(libc.malloc(777))
libc.free(block)
libc.free(block)')");
  EXPECT_EQ(outcome.status, 23) << outcome.err;
  const Report json = report();
  ASSERT_THAT(json.problems(), testing::ElementsAre("double-free"));
  EXPECT_EQ(json.findings[0].fields.at("size"), "777");
}

}  // namespace
}  // namespace whofreed::e2e

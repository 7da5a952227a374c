// The extension in real gdb, on live processes and on core files.
#include "tests/e2e/harness/sandbox.h"

namespace whofreed::e2e {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

// `ask` takes gdb's commands on stdin, and goes on after one that fails.
constexpr const char* kHelpers = R"sh(
  build() { "${CC:-gcc}" -g -D_GNU_SOURCE -pthread -I"$SOURCES/../../include" -o app \
              "$SOURCES/../debugger/programs/$1.c" "${@:2}"; }
  install_at() { DESTDIR=$PWD/root cmake -DCMAKE_INSTALL_PREFIX="$1" -P "$BUILD/gdb/cmake_install.cmake" >/dev/null
                 install_in "root$1"; }
  ask() { local line commands=(); while read -r line; do commands+=(-ex "$line"); done
          ${GDB:-whofreed gdb} -nx -batch -iex 'set debuginfod enabled off' -iex 'set debug-file-directory /none' \
            "${commands[@]}" "$@" 2>&1 || true; }
)sh";

class Gdb : public Sandbox {
 protected:
  std::string session(const std::string& script) {
    std::string output = output_of(kHelpers + script);
    EXPECT_THAT(output, Not(HasSubstr("Python Exception")));
    return output;
  }

  // False if the system sends its core files elsewhere.
  bool dumps_core(const std::string& command) {
    shell(kHelpers + ("ulimit -Sc unlimited; " + command) + "; mv core* dumped");
    return exists("dumped");
  }
};

constexpr const char* kQuestions = R"(
  whofreed handed_over + 99
  whofreed pair->second == 0 ? &pair->second : 0
  whofreed *pair
  whofreed slot + 1
  whofreed tiny + 2
  whofreed deep + 5
  whofreed &sized
  python for index in range(12): gdb.execute(f"whofreed sized[{index}] + {int(7 ** (index - 1)) - bool(index)}")
END
)";

void expect_answers(const std::string& text) {
  EXPECT_THAT(text,
              ContainsRegex(R"(is 99 bytes into a freed block of 100 bytes from heap, which starts at 0x\w+\.
  Freed with free by thread 2 "work\\x1b\[2Jer" \(LWP [0-9]+, ended\):
    #0  work at \S*keeps_blocks.c:21
          21 \| free\(handed_over\);)"));
  EXPECT_THAT(text, ContainsRegex(
                        R"(Allocated with malloc by its owner, thread 1 "app" \(LWP [0-9]+, gdb's thread 1\):
    #0  make at \S*keeps_blocks.c:17
[^#]*#1  main at \S*keeps_blocks.c:37
)"));
  EXPECT_THAT(text, HasSubstr("is 8 bytes into a live block of 16 bytes from heap"));
  EXPECT_THAT(text,
              HasSubstr("is the start of a live block of 16 bytes from heap.\n  Allocated with calloc"));
  EXPECT_THAT(text, ContainsRegex(
                        R"(is 1 byte into a live block of 64 bytes from the pool "slots".*keeps_blocks.c:45)"
                        ".*The earlier block there was freed.*keeps_blocks.c:44"
                        ".*is 257 bytes into a live block of 4,096 bytes from heap"));
  EXPECT_THAT(text, HasSubstr("is 2 bytes into a live block of 3 bytes from the pool"));
  EXPECT_THAT(text, ContainsRegex("is just past a live block of 5 bytes.*#15 descend at [^#]*#16 main at"));
  EXPECT_THAT(text, HasSubstr("is in no block that whofreed knows"));
  for (const char* last_byte :
       {"the start of a live block of 0 bytes", "the start of a live block of 1 byte ",
        "6 bytes into a live block of 7 ", "48 bytes into a live block of 49 ",
        "342 bytes into a live block of 343 ", "2,400 bytes into a live block of 2,401 ",
        "16,806 bytes into a live block of 16,807 ", "823,542 bytes into a live block of 823,543 ",
        "282,475,248 bytes into a live block of 282,475,249 "})
    EXPECT_THAT(text, HasSubstr(last_byte));
  EXPECT_THAT(text, Not(HasSubstr("\033")));
}

TEST_F(Gdb, TellsOfBlocksInALiveProcessWithAStrippedLibrary) {
  expect_answers(session(std::string(R"(build keeps_blocks
    install_at "/it's mine"; PATH="$PWD/root/it's mine/bin:$PATH"; strip root/*/lib/libwhofreed.so
    ask ./app <<'END'
      set may-call-functions off
      run)") + kQuestions));
}

TEST_F(Gdb, TellsOfBlocksInTheKernelsCoreFileWithoutTheTrace) {
  if (!dumps_core("build keeps_blocks; whofreed record -o trace ./app")) GTEST_SKIP() << "no core file here";
  expect_answers(session(std::string("rm -r trace; ask ./app dumped <<'END'") + kQuestions));
}

TEST_F(Gdb, StopsWithTheFaultyCallSelected) {
  const std::string text = session(R"(build frees_twice; ask ./app <<'END'
    run
    print again != 0
    gcore dumped
END)");
  const auto tells_the_error =
      AllOf(HasSubstr("stopped the program at an error: double-free."),
            ContainsRegex("start of a freed block of 40 bytes.*frees_twice.c:13.*frees_twice.c:12"),
            ContainsRegex("is selected:\n#[0-9]+ [^\n]* in drop [^\n]*frees_twice.c:6\n.*\\$1 = 1"));
  EXPECT_THAT(text, tells_the_error);
  EXPECT_THAT(session("printf '%s\\n' 'thread 2' whofreed 'print again != 0' | ask ./app dumped"),
              tells_the_error);
}

TEST_F(Gdb, TellsWhichGuardedBlockAnAccessHasHit) {
  const std::string text =
      session(R"(build writes_past_a_block; GDB='whofreed gdb --guard size=48' ask ./app <<'END'
    run
    whofreed row - 100
    continue
    print column
END)");
  EXPECT_THAT(text,
              ContainsRegex("SIGSEGV.*address of this fault.\n0x\\w+ is 52 bytes past the end of a live block"
                            " of 48 bytes[^#]*#0  main at \\S*past_a_block.c:9.*is 100 bytes before a live"
                            ".*at an error: overflow.\n0x\\w+ is 52 bytes past the end"
                            ".*is selected:\n#[0-9]+ [^\n]*mark [^\n]*past_a_block.c:6\n.*\\$1 = 100"));
}

TEST_F(Gdb, LeadsToTheWriterOfAGuardedBlockInACoreFile) {
  if (!dumps_core("build writes_past_a_block; whofreed record --guard size=48 --on-error abort ./app"))
    GTEST_SKIP() << "no core file here";
  EXPECT_THAT(session("echo whofreed | ask ./app dumped"),
              ContainsRegex("overflow.\n0x\\w+ is 52 bytes past the end.*is selected:\n#[0-9]+ [^\n]*mark "));
}

TEST_F(Gdb, TellsWhichBlockACrashHasHitInACoreFile) {
  if (!dumps_core("build writes_to_a_locked_block; whofreed record ./app"))
    GTEST_SKIP() << "no core file here";
  EXPECT_THAT(session("echo whofreed | ask ./app dumped"),
              ContainsRegex("address of this fault.\n0x\\w+ is 7 bytes into a live block of 4,096 bytes"));
}

TEST_F(Gdb, LeavesTheProgramsOwnAbortAlone) {
  EXPECT_THAT(session("build frees_twice; printf '%s\\n' run whofreed | ask --args ./app --leaks"),
              AllOf(HasSubstr("SIGABRT"), Not(HasSubstr("is selected")), HasSubstr("No error has stopped")));
}

TEST_F(Gdb, TakesRecordingOptions) {
  EXPECT_THAT(
      session("build frees_twice; echo run | GDB='whofreed gdb --on-error continue -o trace' ask ./app"),
      AllOf(HasSubstr("exited normally"), Not(HasSubstr("declined"))));
  EXPECT_THAT(report().problems(), testing::ElementsAre("double-free"));
  EXPECT_EQ(report().processes.size(), 1);
}

TEST_F(Gdb, LoadsWithTheLibraryWherePlainGdbTrustsIt) {
  const std::string text = session(R"(build frees_twice; install_at /usr; install_at /opt
    for prefix in opt usr; do
      # As if the folder `root` were the system's.
      mkdir -p "auto$PWD/root/usr/lib"; cp root/usr/share/gdb/auto-load/usr/lib/* "auto$PWD/root/usr/lib"
      echo "under $prefix"
      echo run | GDB=gdb ask -iex "set auto-load scripts-directory $PWD/auto" \
        -iex "set auto-load safe-path $PWD/auto:$PWD/root/opt" \
        -iex "set exec-wrapper root/$prefix/bin/whofreed record --on-error abort" ./app
    done)");
  EXPECT_THAT(text, ContainsRegex("under opt.*is selected.*under usr.*is selected"));
}

TEST_F(Gdb, GivesNoLinesFromAnotherBuildOrAnUnloadedLibrary) {
  const std::string text = session(R"(build keeps_blocks
    echo 'void* malloc(unsigned long); void* from_here(void) { return malloc(9); }' >plugin.c
    gcc -g -shared plugin.c -o plugin.so; gcc -g -shared plugin.c -o rebuilt.so -Wl,--build-id=0x01
    ask ./app <<'END'
      run ./plugin.so unload
      whofreed from_plugin
      run ./plugin.so
      shell mv rebuilt.so plugin.so
      nosharedlibrary
      sharedlibrary
      whofreed from_plugin
END)");
  EXPECT_THAT(text, ContainsRegex(R"(#0  \?\? at \S*plugin.so\+0x\w+ \(unloaded since\)
    #1  main at)"));
  EXPECT_THAT(text,
              ContainsRegex(R"(#0  \?\? at \S*plugin.so\+0x\w+ \(gdb does not have this build of it\))"));
}

TEST_F(Gdb, RefusesTablesThatItDoesNotKnow) {
  const auto after = [&](const std::string& change) {
    return session("printf '%s\\n' run 'set var " + change + "' 'whofreed pair' | ask ./app");
  };
  session("build keeps_blocks");
  EXPECT_THAT(after("((int*)whofreed_legend)[2] += 1"), HasSubstr("another version of libwhofreed.so"));
  EXPECT_THAT(after("((char*)whofreed_legend)[24] = 88"), HasSubstr("another version of libwhofreed.so"));
  EXPECT_THAT(after("((long*)whofreed_legend)[2] = 0"), HasSubstr("not the one that this process ran with"));
}

TEST_F(Gdb, SaysWhyItCannotAnswer) {
  const std::string text = session(R"(build keeps_blocks; ask ./app <<'END'
    whofreed 1
    run
    whofreed nonsense
    whofreed 1.5
    whofreed -1
    unset exec-wrapper
    run
    whofreed pair
END)");
  EXPECT_THAT(text, ContainsRegex("There is no process.*No symbol \"nonsense\".*1.5 is no address"
                                  ".*0xffffffffffffffff is in no block.*This process is not watched"));
}

TEST_F(Gdb, TellsOfMpisBlocks) {
  EXPECT_THAT(
      session("CC=mpicc.mpich build keeps_mpi_block; printf '%s\\n' run 'whofreed window + 9' | ask ./app"),
      ContainsRegex("9 bytes into a live block of 300 bytes from mpi[^#]*MPI_Alloc_mem[^#]*#0  main at"));
}

TEST_F(Gdb, TellsOfDeviceBlocks) {
  if (shell("test -e \"$BUILD/tests/gpu/lib/libamdhip64.so\"").status != 0)
    GTEST_SKIP() << "HIP is not installed";
  const std::string text = session(R"(lib=$BUILD/tests/gpu/lib
    build keeps_device_blocks -L"$lib" -Wl,-rpath,"$lib" -lamdhip64
    printf '%s\n' run 'whofreed freed + 4999' 'whofreed pinned' 'whofreed array' | ask ./app)");
  EXPECT_THAT(text, ContainsRegex("4,999 bytes into a freed block of 5,000 bytes from hip-device on device 1"
                                  "[^#]*hipFree[^#]*#0  main at \\S*blocks.c:21"));
  EXPECT_THAT(text, HasSubstr("the start of a live block of 200 bytes from hip-pinned.\n"));
  EXPECT_THAT(text, HasSubstr("the handle of a live block of 256 bytes from hip-array on device 1.\n"));
}

}  // namespace
}  // namespace whofreed::e2e

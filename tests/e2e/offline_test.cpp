// Reading a trace away from its binaries: sysroots, debug files, mapped sources and debuginfod.
#include "tests/e2e/away_from_home.h"

namespace whofreed::e2e {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class Elsewhere : public AwayFromHome {
 protected:
  // Leaves the DWARF of the stripped program in app.debug.
  void record_stripped(const std::string& flags = "", const std::string& before_stripping = ":") {
    build("app", flags);
    output_of(before_stripping + R"(
      objcopy --only-keep-debug home/app app.debug && objcopy --strip-all --add-gnu-debuglink=app.debug home/app)");
    record();
  }

  void expect_lines(const std::string& options) {
    EXPECT_THAT(text(options + " trace"),
                AllOf(HasSubstr("inner"), HasSubstr("app.c:3"), Not(HasSubstr(", so "))));
  }

  void expect_no_lines(const std::string& options, const std::string& notice) {
    EXPECT_THAT(text(options + " trace"), AllOf(Not(HasSubstr("app.c:")), HasSubstr(notice)));
  }

  // Runs `script` with a debuginfod server on loopback, which has the files in served/ and logs to `asked`.
  std::string with_server(const std::string& script) {
    return unwrapped(output_of(R"(
      rm -f port
      python3 -u -m http.server 0 --bind 127.0.0.1 --directory served > port 2> asked &
      await grep -q 'port [0-9]' port
      export SERVER=http://127.0.0.1:$(grep -oP 'port \K[0-9]+' port) DEBUGINFOD_CACHE_PATH=$PWD/cache
      )" + script + " || true"));
  }

  const std::string build_id_ = "$(readelf -n home/app | grep -oP 'Build ID: \\K.*')";
};

TEST_F(Elsewhere, SysrootHasBinariesAndSources) {
  build_and_record();
  const std::string at_home = text("trace");
  output_of(R"(mkdir -p "root$PWD" && mv home "root$PWD")");
  expect_no_lines("", "app is missing, so its frames are shown as offsets (see --sysroot)");
  EXPECT_EQ(text("--sysroot home/.. --sysroot root/ trace"),
            "whofreed: --sysroot: 'home/..' is not a folder ");
  EXPECT_EQ(text("--sysroot trace --sysroot root/ trace"), at_home);
}

TEST_F(Elsewhere, AnotherBuildIsNeverUsed) {
  build_and_record();
  build("app", "-O0");
  output_of(R"(mkdir -p "root$PWD" flat && cp home/app flat && mv home "root$PWD")");
  expect_no_lines("--sysroot root", "/home/app was rebuilt or replaced");
  expect_no_lines("--debug-dir flat", "/flat/app was rebuilt or replaced");
}

TEST_F(Elsewhere, WithoutABuildIdACopyNeedsItsTime) {
  build("app", "-Wl,--build-id=none");
  record();
  output_of(
      "mkdir copied && cp home/app copied && touch -d 2001-01-01 copied/app && tar -C home -c app | tar x");
  output_of("rm home/app");
  expect_no_lines("--debug-dir copied", "copied without its time");
  expect_lines("--debug-dir .");
}

TEST_F(Elsewhere, DebugFilesAreFoundByBuildIdAndByName) {
  record_stripped();
  EXPECT_THAT(text("trace"), Not(HasSubstr("app.c:")));
  output_of("id=" + build_id_ + R"(
    for place in "ids/.build-id/${id::2}/${id:2}.debug" flat/app.debug "tree$PWD/home/app.debug" \
                 "root/usr/lib/debug$PWD/home/app.debug"; do install -D app.debug "$place"; done)");
  for (const char* options : {"--debug-dir ids", "--debug-dir flat", "--debug-dir tree", "--sysroot root"})
    expect_lines(options);
  output_of("rm home/app");
  expect_lines("--debug-dir ids");
}

TEST_F(Elsewhere, ADebugFileOfAnotherBuildIsNamed) {
  for (const std::string flags : {"-Wl,--build-id", "-Wl,--build-id=none"}) {
    output_of("rm -rf trace home");
    record_stripped(flags);
    output_of("mv app.debug home");
    expect_lines("");
    build("other", flags + " -O0");
    output_of("objcopy --only-keep-debug home/other home/app.debug");
    expect_no_lines("", "app.debug is the debug file of another build");
  }
}

TEST_F(Elsewhere, CompressedDebugInformationIsRead) {
  record_stripped();
  for (const std::string method : {"zlib", "zlib-gnu", "zstd"}) {
    if (shell("objcopy --compress-debug-sections=" + method + " app.debug home/app.debug").status == 0)
      expect_lines("");
    else
      EXPECT_EQ(method, "zstd") << "only that one needs recent binutils";
  }
}

TEST_F(Elsewhere, DwzFileMustBeOfTheSameBuild) {
  build("twin", "-O0");
  record_stripped("", R"(dwz -m shared.dwz -M "$PWD/gone/shared.dwz" home/app home/twin)");
  output_of("mv app.debug home");
  expect_no_lines("", "gone/shared.dwz is missing");
  expect_lines("--debug-dir .");
  output_of("mkdir gone && cp home/twin gone/shared.dwz");
  expect_no_lines("", "shared.dwz is the dwz file of another build");
  output_of("rm gone/shared.dwz && mkfifo gone/shared.dwz");
  expect_no_lines("", "shared.dwz is not a regular file");
}

TEST_F(Elsewhere, SplitDwarfIsFoundBesideTheBinary) {
  build("app", "-gsplit-dwarf");
  record();
  output_of("mv home moved");
  expect_lines("--debug-dir moved");
  output_of("for file in moved/*.dwo; do rm $file && mkfifo $file; done");
  EXPECT_THAT(text("--debug-dir moved trace"), AllOf(HasSubstr("app.c:3"), Not(HasSubstr("inner"))));
}

TEST_F(Elsewhere, SourceMapMovesPathsAndFindsLines) {
  build_and_record();
  output_of("mkdir checkout && mv home/app.c checkout");
  const std::string map = R"(--source-map "$PWD/hom=trace" --source-map "$PWD/home/=checkout" trace)";
  EXPECT_THAT(text("trace"), Not(HasSubstr(kQuoted)));
  EXPECT_THAT(text(map), AllOf(HasSubstr("checkout/app.c:3"), HasSubstr(kQuoted), Not(HasSubstr("newer"))));
  EXPECT_THAT(text("--no-source " + map), Not(HasSubstr(kQuoted)));
  output_of("touch -d tomorrow checkout/app.c");
  EXPECT_THAT(text(map), AllOf(HasSubstr(kQuoted), HasSubstr("source files are newer than")));
  output_of("cp -p checkout/app.c home");
  EXPECT_THAT(text("trace"), Not(HasSubstr(kQuoted)));
  EXPECT_THAT(text("--source-map checkout trace"), HasSubstr("is not of the form OLD=NEW"));
}

TEST_F(Elsewhere, RelativeSourcePathsNeedAMap) {
  build("app", R"("-ffile-prefix-map=$PWD=.")");
  record();
  EXPECT_THAT(shell("cd home; whofreed report ../trace").out, Not(HasSubstr(kQuoted)));
  EXPECT_THAT(text("--source-map .=home trace"), HasSubstr(kQuoted));
}

TEST_F(Elsewhere, OnlySourceCodeIsQuoted) {
  output_of("yes hunter2 | head > password && ln -s password link.c && mkfifo fifo.c");
  for (const std::string file : {"password", "link.c", "fifo.c"}) {
    build("app");
    output_of("file=" + file + R"(; rm -rf trace
      sed -i "1i #line 1 \"$PWD/$file\"" home/app.c; gcc -g -w home/app.c -o home/app)");
    record();
    EXPECT_THAT(text("trace"), AllOf(HasSubstr(file + ":3"), Not(HasSubstr("hunter2"))));
  }
}

TEST_F(Elsewhere, DebuginfodIsAskedOnlyWhenTheEnvironmentSaysSo) {
  record_stripped();
  output_of("files=served/buildid/" + build_id_ + R"(
    install -D app.debug $files/debuginfo && install -D home/app.c "$files/source$PWD/home/app.c" && rm -r home)");
  EXPECT_THAT(with_server("whofreed report trace || cat asked"),
              AllOf(HasSubstr("is missing"), Not(HasSubstr("GET"))));
  EXPECT_THAT(with_server("DEBUGINFOD_URLS=$SERVER whofreed report trace"),
              AllOf(HasSubstr("app.c:3"), HasSubstr(kQuoted)));

  build("other", "-O0");
  output_of("rm -r cache; cp home/other served/buildid/*/debuginfo");
  EXPECT_THAT(with_server("DEBUGINFOD_URLS=$SERVER whofreed report trace"),
              AllOf(HasSubstr("was rebuilt or replaced"), Not(HasSubstr("app.c:"))));
}

TEST_F(Elsewhere, LatestPicksTheLastRestart) {
  build("app");
  output_of("WHOFREED_RUN=z whofreed record -o trace home/app; WHOFREED_RUN=a whofreed record -o trace true");
  EXPECT_THAT(text("trace"), AllOf(HasSubstr("2 runs (a and z), newest first"), HasSubstr("--latest")));
  EXPECT_THAT(report("--latest trace").findings, testing::IsEmpty());
  output_of("WHOFREED_RUN=m whofreed record -o trace home/app");
  const Report last = report("--latest trace");
  EXPECT_EQ(last.processes.size(), 1U);
  EXPECT_THAT(last.problems(), testing::ElementsAre("double-free"));
  EXPECT_THAT(text("--latest --run a trace"), HasSubstr("excludes"));
}

}  // namespace
}  // namespace whofreed::e2e

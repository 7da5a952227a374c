#include "analyzer/symbols/symbolizer.h"

#include <dlfcn.h>

#include "analyzer/regular_file.h"
#include "tests/unit/analyzer/trace_builder.h"

namespace {
uint64_t call_address = 0;
}

// The probe calls this, by name or through a pointer.
extern "C" void watched() { call_address = reinterpret_cast<uint64_t>(__builtin_return_address(0)) - 1; }

namespace whofreed::report {
namespace {

using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::StartsWith;

std::string probe_path(const std::string& name) { return PROBE_FOLDER "/" + name + ".so"; }

class Symbols : public WithFolder {
 protected:
  // Makes a process with one stack: the probe's call of its callback.
  void run_probe(const std::string& name, const char* function = "probe") {
    void* library = dlopen(probe_path(name).c_str(), RTLD_NOW);
    ASSERT_NE(library, nullptr) << dlerror();
    void* probe = dlsym(library, function);
    reinterpret_cast<void (*)(void (*)(), int*)>(probe)(watched, lines_.data());
    Dl_info info{};
    dladdr(probe, &info);
    dlclose(library);
    const RegularFile file(probe_path(name));
    module() = {probe_path(name), "", reinterpret_cast<uint64_t>(info.dli_fbase), file.size(),
                file.modified_at()};
    process_.stacks[1].frames = {trace::Frame::of(1, call_address)};
  }

  Module& module() { return process_.modules[1]; }
  const std::vector<const Frame*>& frames() { return symbolizer_.stack(process_, 1, "watched").frames; }

  void expect_refusal(const std::string& reason) {
    ASSERT_EQ(frames().size(), 1U);
    EXPECT_EQ(frames()[0]->function, "");
    EXPECT_EQ(frames()[0]->offset, call_address - module().bias);
    EXPECT_THAT(symbolizer_.problems(), ElementsAre(HasSubstr(reason)));
  }

  std::array<int, 3> lines_{};
  Process process_;
  Symbolizer symbolizer_;
};

class Dwarf : public Symbols, public testing::WithParamInterface<const char*> {
 protected:
  void SetUp() override {
    if (std::string_view(GetParam()).starts_with("clang") &&
        !std::filesystem::exists(probe_path(GetParam()))) {
      GTEST_SKIP() << "clang++ is not installed";
    }
  }
};

TEST_P(Dwarf, RecoversAFunctionThatLeftByItsOnlyJump) {
  run_probe(GetParam(), "probe_one_way");
  ASSERT_EQ(frames().size(), 2U);
  EXPECT_EQ(frames()[0]->bare_function, "one_way");
  EXPECT_TRUE(frames()[0]->tail_call);
  EXPECT_EQ(frames()[0]->line, lines_[0]);
  EXPECT_EQ(frames()[1]->line, lines_[1]);
}

TEST_P(Dwarf, GivesNoLineWhereTwoJumpsArePossible) {
  run_probe(GetParam(), "probe_two_ways");
  ASSERT_EQ(frames().size(), 2U);
  EXPECT_EQ(frames()[0]->bare_function, "two_ways");
  EXPECT_EQ(frames()[0]->line, 0);
}

TEST_P(Dwarf, GivesInlinedFramesWithQualifiedNamesAndLines) {
  run_probe(GetParam());
  ASSERT_EQ(frames().size(), 2U);
  const Frame& inner = *frames()[0];
  const Frame& outer = *frames()[1];
  EXPECT_THAT(inner.function, StartsWith("shapes::Grid::visit("));
  EXPECT_TRUE(inner.inlined);
  EXPECT_EQ(inner.line, lines_[0]);
  EXPECT_THAT(inner.source, HasSubstr("callback(), lines[0]"));
  EXPECT_THAT(outer.function, StartsWith("shapes::(anonymous namespace)::walk(shapes::Grid const&, "));
  EXPECT_FALSE(outer.inlined);
  EXPECT_EQ(outer.line, lines_[1]);
  EXPECT_THAT(outer.file, EndsWith("/probe/probe.cpp"));
}

INSTANTIATE_TEST_SUITE_P(Builds, Dwarf,
                         testing::Values("dwarf4", "dwarf5", "lto", "split", "debuglink", "clang4", "clang5"),
                         [](const auto& build) { return std::string(build.param); });

TEST_F(Symbols, WithoutDwarfTheSymbolTableNamesTheFunction) {
  run_probe("symtab");
  EXPECT_EQ(frames().at(0)->bare_function, "shapes::walk");
  EXPECT_EQ(frames().at(0)->line, 0);
}

TEST_F(Symbols, ANearbySymbolIsNotUsed) {
  run_probe("stripped");
  EXPECT_EQ(frames().at(0)->function, "");
  EXPECT_THAT(symbolizer_.problems(), ElementsAre());
}

TEST_F(Symbols, AnotherBuildIdIsRefused) {
  run_probe("dwarf5");
  module().build_id = "other";
  expect_refusal("was rebuilt");
}

TEST_F(Symbols, WithoutABuildIdAnotherTimeIsRefused) {
  run_probe("dwarf5");
  ++module().modified_at;
  expect_refusal("was rebuilt");
}

TEST_F(Symbols, AMissingFileIsNamed) {
  run_probe("dwarf5");
  module().path = folder_ / "gone.so";
  expect_refusal("gone.so is missing");
}

}  // namespace
}  // namespace whofreed::report

#include "common/pools/matcher.h"

#include "common/elf/elf_file.h"
#include "common/pools/text.h"
#include "tests/unit/pools/support.h"

namespace whofreed::pools {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;
using testing::UnorderedElementsAre;

// The pointers in the result dangle.
std::vector<Match> matches(const std::string& alloc, const std::string& path = kFull,
                           const std::string& more = "") {
  const std::vector<Pool> pools = parsed(pool_with(alloc, more));
  return Matcher(pools).find_in(path.c_str());
}

std::vector<std::string> symbols(const std::vector<Match>& found) {
  std::vector<std::string> result(found.size());
  std::ranges::transform(found, result.begin(), &Match::symbol);
  return result;
}

std::vector<std::string> symbols(const std::string& alloc) { return symbols(matches(alloc)); }

TEST(Matcher, ChoosesAmongOverloads) {
  EXPECT_THAT(symbols("engine::Arena::take(pool, size)"), ElementsAre("_ZN6engine5Arena4takeEm"));
  EXPECT_THAT(symbols("engine::Arena::take(_, size)"), ElementsAre("_ZN6engine5Arena4takeEm"));
  EXPECT_THAT(symbols("engine::Arena::take(*ptr, pool, size)"), ElementsAre("_ZN6engine5Arena4takeEm"));
  EXPECT_THAT(symbols("engine::Arena::take(pool, size, _)"), ElementsAre("_ZN6engine5Arena4takeEmm"));
  EXPECT_THAT(symbols("engine::Arena::take(pool, size, ...)"), SizeIs(2));
  EXPECT_THAT(symbols("engine::Arena::take(pool, size, _, _, _)"), IsEmpty());
  EXPECT_THAT(symbols("engine::Arena::scaled(pool, float, size)"), ElementsAre("_ZN6engine5Arena6scaledEdm"));
  EXPECT_THAT(symbols("engine::grab(size)"), ElementsAre("_ZN6engine4grabEm"));
  EXPECT_THAT(symbols("engine::Arena::lone(pool, size)"), SizeIs(1));
}

TEST(Matcher, KnowsSourceSpellings) {
  for (const char* alloc :
       {"_ZN6engine5Arena4takeEmm(pool, size, _)", "engine::Arena::operator()(pool, size)",
        "engine::Arena::operator new [](size)", "engine::Arena::make(pool, size)",
        "engine::Arena::make<int>(pool, size)", "engine::Slab<unsigned int,1>::get(pool)",
        "engine::(anonymous namespace)::secret(size)", "::engine::secret(size)", "ring_acquire(pool, size32)",
        "frame_get()", "grid::take()", "__grid_MOD_take()"})
    EXPECT_THAT(symbols(alloc), SizeIs(1)) << alloc;
  EXPECT_THAT(symbols("engine::Slab::get(pool)"), SizeIs(2));
}

TEST(Matcher, TakesOnlyDefinedFunctionsOfThatVeryName) {
  for (const char* alloc :
       {"imported()", "variable()", "frame()", "take(pool, size)", "Arena::take(pool, size)"})
    EXPECT_THAT(symbols(alloc), IsEmpty()) << alloc;
}

TEST(Matcher, MarksClonesAndSkipsColdParts) {
  EXPECT_THAT(symbols("split()"), ElementsAre("split.isra.0"));
  EXPECT_TRUE(matches("split()").at(0).is_clone);
  EXPECT_FALSE(matches("split.isra.0()").at(0).is_clone);
  EXPECT_FALSE(matches("renamed()").at(0).is_clone);
}

TEST(Matcher, TellsExportedFromLocal) {
  EXPECT_TRUE(matches("importer()").at(0).is_interposable);
  EXPECT_FALSE(matches("frame_get()").at(0).is_interposable);
  EXPECT_FALSE(matches("main()", "/proc/self/exe").at(0).is_interposable);
}

TEST(Matcher, FindsDefaultsInEveryKindOfTableButNoLookalikes) {
  const Descriptions defaults = load_descriptions("");
  for (const char* path : {kFull, kStripped, PROBE_FOLDER "libpool_sysv.so"}) {
    EXPECT_THAT(symbols(Matcher(defaults.pools).find_in(path)),
                UnorderedElementsAre("CRYPTO_secure_malloc", "_ZN11onnxruntime8BFCArena5AllocEm"));
  }
  const Descriptions one = load_descriptions("no-onnxruntime-bfc");
  EXPECT_THAT(symbols(Matcher(one.pools).find_in(kStripped)), ElementsAre("CRYPTO_secure_malloc"));
}

TEST(Matcher, ModuleIsFileNameLinkSonameOrPath) {
  const auto in = [](const std::string& glob) {
    return matches("frame_get()", kFull, "module = '" + glob + "'");
  };
  for (const char* glob :
       {"libpool_full.so", "libpool_full.so.1", "*.so.1.[1-3]", "probe/libpool_f?ll*", kFull})
    EXPECT_THAT(in(glob), SizeIs(1)) << glob;
  for (const char* glob : {"pool_full", "*probe*", "*.so.[!1]*", "/probe/*"})
    EXPECT_THAT(in(glob), IsEmpty()) << glob;
}

TEST(Matcher, OffsetMustStartAFunction) {
  const Match named = matches("importer()", kStripped).at(0);
  const auto at = [](uint64_t offset) {
    return matches((std::ostringstream() << "0x" << std::hex << offset << "()").str(), kStripped,
                   "module = '*'");
  };
  EXPECT_EQ(at(named.address).at(0).size, named.size);
  EXPECT_THAT(at(named.address + 1), IsEmpty());
  EXPECT_THAT(at(0x7fffffff), IsEmpty());
}

TEST(Matcher, ReadsDebugFileOfTheSameBuildOnly) {
  EXPECT_THAT(matches("frame_get()", kStripped), IsEmpty());
  const Scratch scratch;
  for (const auto& [name, other] :
       {std::pair("pool_split", "pool_no_id"), std::pair("pool_no_id", "pool_split")}) {
    const std::string library = joined("lib", name, ".so");
    EXPECT_THAT(matches("frame_get()", PROBE_FOLDER + library), SizeIs(1));
    std::filesystem::copy(PROBE_FOLDER + library, scratch.path(library));
    std::filesystem::copy(joined(PROBE_FOLDER, other, ".debug"), scratch.path(joined(name, ".debug")));
    EXPECT_THAT(matches("frame_get()", scratch.path(library)), IsEmpty());
  }
}

TEST(Matcher, RefusesReplacedFile) {
  const std::vector<Pool> pools = parsed(pool_with("frame_get()"));
  const elf::ElfFile file(kFull);
  EXPECT_THAT(file.build_id(), SizeIs(testing::Ge(8)));
  EXPECT_THAT(Matcher(pools).find_in(elf::ElfFile(kFull, file.build_id()), kFull), SizeIs(1));
  EXPECT_THAT(Matcher(pools).find_in(elf::ElfFile(kFull, "another"), kFull), IsEmpty());
}

TEST(Matcher, DamagedFileGivesNoOtherNames) {
  const Scratch scratch;
  const elf::MappedFile file(kFull);
  for (size_t at = 0; at < file.bytes().size(); at += 52) {
    std::string bytes(file.bytes());
    EXPECT_THAT(matches("importer()", scratch.write("cut.so", bytes.substr(0, at))), IsEmpty());
    bytes.replace(at, 4, "\xff\xff\xff\x7f");
    EXPECT_THAT(symbols(matches("importer()", scratch.write("hit.so", bytes), "module = '*'")),
                testing::Each(HasSubstr("importer")));
  }
}

}  // namespace
}  // namespace whofreed::pools

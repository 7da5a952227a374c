#include "common/pools/inlining.h"

#include "tests/unit/pools/support.h"

namespace whofreed::pools {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::SizeIs;

std::vector<Inlining> inlining_in(const std::string& path, std::vector<std::string_view> symbols) {
  return inlining_of(symbols, elf::ElfFile(path.c_str()), path);
}

TEST(Inlining, IsReadFromTheModuleOrItsDebugFile) {
  for (const char* path : {kFull, PROBE_FOLDER "libpool_split.so"}) {
    EXPECT_THAT(
        inlining_in(path, {"frame_get", "_ZN6engine5Arena4takeEm", "copied", "missing", ""}),
        ElementsAre(Inlining::None, Inlining::None, Inlining::Some, Inlining::Unknown, Inlining::Unknown));
  }
}

TEST(Inlining, IntoAnotherOfTheFunctionsDoesNotCount) {
  EXPECT_THAT(inlining_in(kFull, {"copied", "copier"}), Each(Inlining::None));
}

TEST(Inlining, IsUnknownWithoutDebugInformation) {
  EXPECT_THAT(inlining_in(kStripped, {"importer"}), ElementsAre(Inlining::Unknown));
}

TEST(Inlining, SurvivesDamagedDebugInformation) {
  const Scratch scratch;
  const elf::ElfFile file(kFull);
  for (const char* name : {".debug_info", ".debug_abbrev"}) {
    const Elf64_Shdr& section = *file.section_named(name);
    for (size_t at = 0; at < section.sh_size; at += 7) {
      std::string bytes(file.file().bytes());
      bytes.replace(section.sh_offset + at, 3, "\xff\xff\x7f");
      EXPECT_THAT(inlining_in(scratch.write("hit.so", bytes), {"copied"}), SizeIs(1));
    }
  }
}

}  // namespace
}  // namespace whofreed::pools

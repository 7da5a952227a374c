#include "analyzer/gpu/device_code.h"

#include <gmock/gmock.h>
#include <zlib.h>
#include <zstd.h>

#include <filesystem>
#include <random>

#include "common/elf/elf_file.h"

namespace whofreed::report {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

template <typename T>
std::string bytes_of(T number) {
  return {reinterpret_cast<const char*>(&number), sizeof(number)};
}

// With more code than the reader unpacks.
std::string bundle(const std::vector<std::string>& ids) {
  std::string bytes = "__CLANG_OFFLOAD_BUNDLE__" + bytes_of(ids.size());
  for (const std::string& id : ids)
    bytes += bytes_of<uint64_t>(4096) + bytes_of<uint64_t>(100'000) + bytes_of(id.size()) + id;
  bytes.resize(4096 + 100'000, 'x');
  return bytes;
}

std::string compressed(const std::string& plain, uint16_t version, uint16_t method) {
  std::string packed(plain.size(), '\0');
  uLongf size = packed.size();
  if (method == 0) {
    compress(reinterpret_cast<Bytef*>(packed.data()), &size, reinterpret_cast<const Bytef*>(plain.data()),
             plain.size());
  } else {
    size = ZSTD_compress(packed.data(), packed.size(), plain.data(), plain.size(), 3);
  }
  std::string sizes = bytes_of(static_cast<uint32_t>(plain.size()));
  if (version == 2) sizes.insert(0, bytes_of(static_cast<uint32_t>(24 + size)));
  if (version == 3) sizes = bytes_of<uint64_t>(32 + size) + bytes_of(plain.size());
  return "CCOB" + bytes_of(version) + bytes_of(method) + sizes + "the hash" + packed.substr(0, size);
}

TEST(DeviceCode, ReadsEachBundleOfASection) {
  const std::string first = bundle({"host-x86_64-unknown-linux", "hipv4-amdgcn-amd-amdhsa--gfx803"});
  const std::string second =
      bundle({"hip-amdgcn-amd-amdhsa-gfx90a:xnack-", "hip-spirv64-amd-amdhsa--amdgcnspirv"});
  const std::string padding(13, '\0');
  const auto all = ElementsAre("gfx803", "gfx90a:xnack-", "amdgcnspirv");
  EXPECT_THAT(architectures_in_section(first + padding + second + first), all);
  for (const uint16_t version : {1, 2, 3}) {
    EXPECT_THAT(
        architectures_in_section(compressed(first, version, 0) + padding + compressed(second, version, 1)),
        all)
        << version;
  }
}

TEST(DeviceCode, DamageOnlyGivesLess) {
  const std::string plain = bundle({"hipv4-amdgcn-amd-amdhsa--gfx803"});
  std::string fat = "\x50\xed\x55\xba" + bytes_of<uint16_t>(1) + bytes_of<uint16_t>(16) +
                    bytes_of<uint64_t>(64) + bytes_of<uint32_t>(2) + bytes_of<uint32_t>(64) +
                    std::string(20, '\0') + bytes_of<uint32_t>(80) + std::string(32, '\0');
  std::mt19937 random(1);
  for (const std::string& whole :
       {plain.substr(0, 100), compressed(plain, 2, 0), compressed(plain, 3, 1), fat}) {
    ASSERT_EQ(architectures_in_section(whole).size(), 1U);
    EXPECT_THAT(architectures_in_section(whole.substr(0, 40)), IsEmpty());
    for (int round = 0; round < 1000; ++round) {
      std::string bytes = whole.substr(0, 1 + random() % whole.size());
      for (int hits = 0; hits < 3; ++hits) bytes[random() % bytes.size()] = static_cast<char>(random());
      ASSERT_LE(architectures_in_section(bytes).size(), 1U);
    }
  }
}

TEST(DeviceCode, IsWhatNvccWasToldToBuild) {
  if (!std::filesystem::exists(PROBE_FOLDER "/cuda.so")) GTEST_SKIP() << "there is no nvcc";
  EXPECT_THAT(architectures_in_file(PROBE_FOLDER "/cuda.so", {}),
              UnorderedElementsAre("sm_80", "sm_90a", "compute_86"));
}

TEST(DeviceCode, IsWhatHipccWasToldToBuild) {
  if (!std::filesystem::exists(PROBE_FOLDER "/hip.so")) GTEST_SKIP() << "there is no hipcc";
  const uint64_t address = elf::ElfFile(PROBE_FOLDER "/hip.so").section_named(".hip_fatbin")->sh_addr;
  EXPECT_THAT(architectures_in_file(PROBE_FOLDER "/hip.so", address), ElementsAre("gfx803", "gfx90a:xnack-"));
  EXPECT_THAT(architectures_in_file(PROBE_FOLDER "/hip.so", address + 1), IsEmpty());
}

TEST(DeviceCode, FitsByTheVendorsRules) {
  EXPECT_EQ(fit_of({"sm_80"}, "sm_86"), Fit::Native);
  EXPECT_EQ(fit_of({"sm_86"}, "sm_80"), Fit::None);
  EXPECT_EQ(fit_of({"sm_80"}, "sm_90"), Fit::None);
  EXPECT_EQ(fit_of({"sm_80", "compute_80"}, "sm_90"), Fit::Compiled);
  EXPECT_EQ(fit_of({"compute_90"}, "sm_80"), Fit::None);
  EXPECT_EQ(fit_of({"sm_100a", "compute_90a"}, "sm_103"), Fit::None);
  EXPECT_EQ(fit_of({"sm_100f"}, "sm_103"), Fit::Native);
  EXPECT_EQ(fit_of({"gfx90a"}, "gfx90a:sramecc+:xnack-"), Fit::Native);
  EXPECT_EQ(fit_of({"gfx90a:xnack+", "gfx900"}, "gfx90a:sramecc+:xnack-"), Fit::None);
  EXPECT_EQ(fit_of({"gfx9-generic"}, "gfx906"), Fit::Unknown);
  EXPECT_EQ(fit_of({"gfx803"}, ""), Fit::Unknown);
}

}  // namespace
}  // namespace whofreed::report

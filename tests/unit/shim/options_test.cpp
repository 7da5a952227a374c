#include "common/options.h"

#include <gmock/gmock.h>

namespace whofreed {
namespace {

std::string read(const char* variable, Options& options) {
  const std::array<const char*, 3> environment{"PATH=/bin", variable, nullptr};
  return std::string(read_options(environment.data(), options).view());
}

TEST(Options, AnEmptyValueLeavesTheDefault) {
  Options options;
  EXPECT_EQ(read("WHOFREED_DEPTH=", options), "");
  EXPECT_EQ(options.depth, 24U);
  EXPECT_TRUE(options.use_mimalloc);
  EXPECT_FALSE(options.abort_on_error);
}

TEST(Options, SizesAreReadAsPeopleWriteThem) {
  for (const auto& [text, bytes] : std::initializer_list<std::pair<std::string, uint64_t>>{
           {"0", 0}, {"100B", 100}, {"4k", 4096}, {"64M", 64 << 20}, {"64MB", 64 << 20}, {"1GiB", 1 << 30}}) {
    Options options;
    EXPECT_EQ(read(("WHOFREED_QUARANTINE=" + text).c_str(), options), "");
    EXPECT_EQ(options.quarantine_bytes, bytes) << text;
  }
}

TEST(Options, AMistakeNamesItsVariable) {
  for (const std::string_view entry :
       {"WHOFREED_DEPTH=0", "WHOFREED_DEPTH=257", "WHOFREED_DEPTH=8x", "WHOFREED_DEPHT=8",
        "WHOFREED_QUARANTINE=-1", "WHOFREED_QUARANTINE=M", "WHOFREED_QUARANTINE=1X",
        "WHOFREED_QUARANTINE=99999999999T", "WHOFREED_HEAP=jemalloc", "WHOFREED_RANKS=all",
        "WHOFREED_LEAKS=yes"}) {
    Options options;
    EXPECT_THAT(read(entry.data(), options),
                testing::HasSubstr(std::string(entry.substr(0, entry.find('=')))))
        << entry;
  }
}

}  // namespace
}  // namespace whofreed

#include "common/options.h"
#include "common/guard_rule.h"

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

TEST(Options, DurationsAreReadAsPeopleWriteThem) {
  for (const auto& [text, milliseconds] : std::initializer_list<std::pair<std::string, uint64_t>>{
           {"30", 30'000}, {"250ms", 250}, {"1.5m", 90'000}, {"2h", 7'200'000}, {"1d", 86'400'000}}) {
    Options options;
    EXPECT_EQ(read(("WHOFREED_CHECK_EVERY=" + text).c_str(), options), "");
    EXPECT_EQ(options.check_interval, milliseconds * 1'000'000) << text;
  }
}

TEST(Options, AGuardRuleGivesSizesAFunctionOrASite) {
  const GuardRule sizes = GuardRule::parse("size=24-4K").value_or(GuardRule{});
  EXPECT_EQ(std::pair(sizes.smallest, sizes.largest), std::pair(uint64_t{24}, uint64_t{4096}));
  EXPECT_EQ(GuardRule::parse("function=Grid::operator+=").value_or(GuardRule{}).name, "Grid::operator+=");
  const GuardRule site = GuardRule::parse("site=/usr/lib/libstdc++.so.6+0x1f").value_or(GuardRule{});
  EXPECT_EQ(std::pair(site.name, site.offset), std::pair(std::string_view("libstdc++.so.6"), uint64_t{0x1f}));
}

TEST(Options, AMistakeNamesItsVariable) {
  for (const std::string_view entry :
       {"WHOFREED_DEPTH=0", "WHOFREED_DEPTH=257", "WHOFREED_DEPTH=8x", "WHOFREED_DEPHT=8",
        "WHOFREED_QUARANTINE=-1", "WHOFREED_QUARANTINE=M", "WHOFREED_QUARANTINE=1X",
        "WHOFREED_QUARANTINE=99999999999T", "WHOFREED_HEAP=jemalloc", "WHOFREED_RANKS=all",
        "WHOFREED_LEAKS=yes", "WHOFREED_CHECK_EVERY=soon", "WHOFREED_CHECK_EVERY=-1s", "WHOFREED_GUARD=64",
        "WHOFREED_GUARD=size=9-8", "WHOFREED_GUARD=function=", "WHOFREED_GUARD=site=app+12",
        "WHOFREED_GUARD_ALIGN=3"}) {
    Options options;
    EXPECT_THAT(read(entry.data(), options),
                testing::HasSubstr(std::string(entry.substr(0, entry.find('=')))))
        << entry;
  }
}

}  // namespace
}  // namespace whofreed

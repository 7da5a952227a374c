#include "analyzer/pools/listing.h"
#include "analyzer/pools/near_names.h"
#include "analyzer/pools/selection.h"
#include "common/pools/matcher.h"
#include "tests/unit/pools/support.h"

namespace whofreed::pools {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

TEST(NearNames, CoverTheUsualSlips) {
  report::NameSearch names(kFull);
  const auto nearest = [&](const char* wanted) { return report::nearest_of(names.near(wanted)).at(0); };
  EXPECT_EQ(nearest("frame_gte"), "frame_get");
  EXPECT_EQ(nearest("engine::arena::Take"), "engine::Arena::take");
  EXPECT_EQ(nearest("Arena::give"), "engine::Arena::give");
  EXPECT_EQ(nearest("acquire"), "ring_acquire");
  EXPECT_EQ(nearest("_ZN6engine5Arena4loneEm"), "_ZN6engine5Arena4loneEmi");
  EXPECT_THAT(names.near("nothing_like_it"), testing::IsEmpty());
  EXPECT_THAT(report::NameSearch("/absent").near("frame_get"), testing::IsEmpty());
}

TEST(Draft, IsValidAndMatchesItsBinary) {
  const std::string text = report::examine_binary(kFull, load_descriptions("").pools, 10);
  EXPECT_THAT(text, AllOf(HasSubstr("# openssl-secure\n"), HasSubstr("\"engine::Arena::take(pool, size)\""),
                          HasSubstr("\"engine::Arena::give(pool, ptr, _)\""), HasSubstr("frame_put(ptr)"),
                          HasSubstr("ring_acquire(pool, size32)"), HasSubstr("ring_release(pool, ptr)")));
  const std::vector<Pool> drafts = parsed(text);
  EXPECT_EQ(drafts.size(), 3);
  EXPECT_EQ(Matcher(drafts).find_in(kFull).size(), 8);
  EXPECT_THAT(report::examine_binary(kFull, drafts, 10), Not(HasSubstr("[[pool]]")));
}

TEST(Listing, ExplainsWhatDidNotMatch) {
  EXPECT_THAT(report::examine_binary(kFull, parsed(pool_with("frame_gte()")), 0),
              HasSubstr("frame_gte matches nothing; near names: frame_get"));
  EXPECT_THAT(report::examine_binary(kFull, parsed(pool_with("frame_get()", "module = 'x'")), 0),
              HasSubstr("check 'module'"));
  EXPECT_THROW(report::examine_binary(PROBE_FOLDER, {}, 0), std::runtime_error);
}

TEST(Listing, ShowsWhatTheFlagsSelect) {
  EXPECT_THAT(report::list_pools(report::select_pools({"apr", "no-umpire"}).pools),
              AllOf(ContainsRegex("apr +on"), ContainsRegex("umpire +off"), ContainsRegex("tbb +off")));
  EXPECT_THROW(report::select_pools({"absent.toml"}), std::runtime_error);
}

}  // namespace
}  // namespace whofreed::pools

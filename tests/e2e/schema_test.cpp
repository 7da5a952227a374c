// docs/report.schema.json and docs/json.md say what the JSON report has.
#include "tests/e2e/harness/sandbox.h"

namespace whofreed::e2e {
namespace {

using JsonSchema = Sandbox;

TEST_F(JsonSchema, DescribesReportsOfEveryFeature) {
  output_of(R"(
    keep() { name=$1; shift; whofreed "$1" -o "$name" --format json --report-file "$name.json" "${@:2}" || :; }
    keep history run --history --pools $SLAB stale_free_of_reused_slot
    keep crash run --pools $SLAB call_faults
    keep leaks run --leaks loses_a_block
    printf 'g\no\nw\n' | keep service run --check-every 1ms --guard size=12345 service read
    keep job mpirun --history --launcher mpirun.mpich -- -n 2 $PROGRAMS/mpich/pointer_of_another_rank_with_history
    python3 $SOURCES/harness/check_schema.py {history,crash,leaks,service,job}.json)");
}

TEST_F(JsonSchema, IsHeldToTheLetterByItsChecker) {
  EXPECT_THAT(shell(R"(whofreed run --format json --report-file report true
                       sed -i 's/"parent_pid"/"parent"/' report
                       python3 $SOURCES/harness/check_schema.py report)")
                  .err,
              testing::AllOf(testing::HasSubstr("'parent' was unexpected"),
                             testing::HasSubstr("'parent_pid' is a required")));
}

TEST_F(JsonSchema, HasNoFieldThatTheManualLeavesOut) {
  EXPECT_EQ(output_of(R"(cd $SOURCES/../../docs; python3 -c '
import json
manual = open("json.md").read()
def check(part):
    for field in part.get("properties", []):
        if f"`{field}`" not in manual:
            print(field)
    return part
json.load(open("report.schema.json"), object_hook=check)')"),
            "");
}

}  // namespace
}  // namespace whofreed::e2e

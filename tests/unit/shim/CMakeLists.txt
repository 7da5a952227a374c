find_package(rapidcheck REQUIRED)

add_executable(shim_tests checksum_test.cpp guard_test.cpp ledger_property_test.cpp ledger_test.cpp
  options_test.cpp quarantine_test.cpp rank_test.cpp sites_test.cpp word_map_test.cpp)
target_link_libraries(shim_tests PRIVATE whofreed_shim rapidcheck GTest::gmock GTest::gtest_main)
gtest_discover_tests(shim_tests TEST_PREFIX shim. DISCOVERY_TIMEOUT 60)

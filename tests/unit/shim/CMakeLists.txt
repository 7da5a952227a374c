find_package(rapidcheck REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(shim_tests ${sources})
whofreed_unite_folders(shim_tests)
target_link_libraries(shim_tests PRIVATE whofreed_shim rapidcheck GTest::gmock GTest::gtest_main)
gtest_discover_tests(shim_tests TEST_PREFIX shim. DISCOVERY_TIMEOUT 60)

add_subdirectory(concurrency)

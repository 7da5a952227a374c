find_package(nlohmann_json REQUIRED)

add_subdirectory(programs)

file(GLOB sources CONFIGURE_DEPENDS harness/*.cpp)
add_library(e2e_harness STATIC ${sources})
whofreed_unite_folders(e2e_harness)
target_include_directories(e2e_harness PUBLIC ${PROJECT_SOURCE_DIR})
# They wait for other processes, so optimising them would only slow the build.
target_compile_options(e2e_harness PUBLIC -O0)
target_compile_definitions(e2e_harness PUBLIC
  WHOFREED_BUILD="${PROJECT_BINARY_DIR}"
  E2E_SOURCES="${CMAKE_CURRENT_SOURCE_DIR}"
  E2E_PROGRAMS="${CMAKE_CURRENT_BINARY_DIR}/programs")
target_link_libraries(e2e_harness PUBLIC GTest::gmock GTest::gtest_main nlohmann_json::nlohmann_json)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(e2e_tests ${sources})
whofreed_unite_folders(e2e_tests)
target_link_libraries(e2e_tests PRIVATE e2e_harness)
# Keeps them off the PATH that the tests give to their scripts.
set_target_properties(e2e_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
# A new program is a new test, so it must cause a relink and with it a new discovery.
file(GLOB cases CONFIGURE_DEPENDS programs/*bugs/* programs/*correct/*)
set_target_properties(e2e_tests PROPERTIES LINK_DEPENDS "${cases}")
add_dependencies(e2e_tests e2e_programs)
gtest_discover_tests(e2e_tests TEST_PREFIX e2e. NO_PRETTY_VALUES DISCOVERY_TIMEOUT 60)

# Only built by scripts/test-real-pools. This target, which nothing builds, describes it to clang-tidy.
add_library(onnx_inference OBJECT EXCLUDE_FROM_ALL real_pools/onnx_inference.c)

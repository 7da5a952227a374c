# The ledger, the trace's writer and what they stand on, under ThreadSanitizer.
file(GLOB sources CONFIGURE_DEPENDS
  ${PROJECT_SOURCE_DIR}/shim/arch/*.cpp ${PROJECT_SOURCE_DIR}/shim/arch/*.S ${PROJECT_SOURCE_DIR}/shim/base/*.cpp
  ${PROJECT_SOURCE_DIR}/shim/ledger/*.cpp ${PROJECT_SOURCE_DIR}/shim/record/trace_file.cpp
  ${PROJECT_SOURCE_DIR}/shim/record/folder.cpp
  ../ledger_test.cpp ../word_map_test.cpp)
add_library(concurrent_parts OBJECT ${sources})
whofreed_unite_folders(concurrent_parts)
set_target_properties(concurrent_parts PROPERTIES EXPORT_COMPILE_COMMANDS OFF)  # they are linted elsewhere
target_compile_options(concurrent_parts PUBLIC -fsanitize=thread -O0 -g1 -ffunction-sections)
target_link_options(concurrent_parts PUBLIC -fsanitize=thread LINKER:--gc-sections,--wrap=syscall)
target_link_libraries(concurrent_parts PUBLIC whofreed_common GTest::gtest_main)

add_executable(concurrency_tests trace_file_test.cpp visible_mappings.cpp)
target_link_libraries(concurrency_tests PRIVATE concurrent_parts)
gtest_discover_tests(concurrency_tests TEST_PREFIX tsan. DISCOVERY_TIMEOUT 60)

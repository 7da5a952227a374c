find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(compression REQUIRED IMPORTED_TARGET zlib libzstd)

add_subdirectory(probe)

add_executable(analyzer_tests
  device_code_test.cpp
  endings_test.cpp
  gpu_test.cpp
  grouping_test.cpp
  jobs_test.cpp
  loading_test.cpp
  names_test.cpp
  pools_test.cpp
  ranking_test.cpp
  report_test.cpp
  symbolizer_test.cpp
  trace_builder.cpp
)
target_compile_definitions(analyzer_tests PRIVATE PROBE_FOLDER="${CMAKE_CURRENT_BINARY_DIR}/probe")
target_link_libraries(analyzer_tests PRIVATE whofreed_report GTest::gmock_main nlohmann_json::nlohmann_json
  PkgConfig::compression ${CMAKE_DL_LIBS})
target_link_options(analyzer_tests PRIVATE -rdynamic)
add_dependencies(analyzer_tests symbol_probes)
gtest_discover_tests(analyzer_tests)

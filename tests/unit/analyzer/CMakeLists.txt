find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(compression REQUIRED IMPORTED_TARGET zlib libzstd)

add_subdirectory(probe)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(analyzer_tests ${sources})
whofreed_unite_folders(analyzer_tests)
target_compile_options(analyzer_tests PRIVATE -O0)  # they build faster, and spend their time in the library
target_compile_definitions(analyzer_tests PRIVATE PROBE_FOLDER="${CMAKE_CURRENT_BINARY_DIR}/probe")
target_link_libraries(analyzer_tests PRIVATE whofreed_report GTest::gmock_main nlohmann_json::nlohmann_json
  PkgConfig::compression ${CMAKE_DL_LIBS})
target_link_options(analyzer_tests PRIVATE -rdynamic)
add_dependencies(analyzer_tests symbol_probes)
gtest_discover_tests(analyzer_tests)

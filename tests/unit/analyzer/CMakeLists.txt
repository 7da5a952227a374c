find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(compression REQUIRED IMPORTED_TARGET zlib libzstd)

add_subdirectory(probe)

# The tests run under AddressSanitizer and UBSan, on a copy of the library. Unoptimised, it builds soonest.
get_target_property(sources whofreed_report SOURCES)
list(TRANSFORM sources PREPEND ${PROJECT_SOURCE_DIR}/analyzer/)
add_library(sanitized_report STATIC ${sources})
whofreed_unite_folders(sanitized_report)
foreach(property IN ITEMS COMPILE_DEFINITIONS LINK_LIBRARIES INTERFACE_LINK_LIBRARIES)
  get_target_property(values whofreed_report ${property})
  set_property(TARGET sanitized_report PROPERTY ${property} ${values})
endforeach()
set_target_properties(sanitized_report PROPERTIES EXPORT_COMPILE_COMMANDS OFF)  # the original is linted
set(sanitize -fsanitize=address,undefined -fno-sanitize-recover=all)
target_compile_options(sanitized_report PUBLIC -O0 -g1 -D_GLIBCXX_ASSERTIONS ${sanitize})
target_link_options(sanitized_report PUBLIC ${sanitize})

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(analyzer_tests ${sources})
whofreed_unite_folders(analyzer_tests)
target_compile_definitions(analyzer_tests PRIVATE PROBE_FOLDER="${CMAKE_CURRENT_BINARY_DIR}/probe")
target_link_libraries(analyzer_tests PRIVATE sanitized_report GTest::gmock_main nlohmann_json::nlohmann_json
  PkgConfig::compression ${CMAKE_DL_LIBS})
target_link_options(analyzer_tests PRIVATE -rdynamic)
add_dependencies(analyzer_tests symbol_probes)
gtest_discover_tests(analyzer_tests DISCOVERY_TIMEOUT 60)

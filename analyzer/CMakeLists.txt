find_package(Boost CONFIG REQUIRED COMPONENTS stacktrace_backtrace)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(spdlog REQUIRED)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(libdw REQUIRED IMPORTED_TARGET libdw libelf)
pkg_check_modules(compression REQUIRED IMPORTED_TARGET zlib libzstd libdeflate)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
list(FILTER sources EXCLUDE REGEX "^(launch/|pools/|main.cpp|crash_report.cpp)")
add_library(whofreed_report STATIC ${sources})
whofreed_unite_folders(whofreed_report)
target_compile_definitions(whofreed_report PRIVATE WHOFREED_VERSION="${PROJECT_VERSION}")
target_link_libraries(whofreed_report
  PUBLIC whofreed_common CLI11::CLI11 fmt::fmt spdlog::spdlog
  PRIVATE whofreed_html_page whofreed_pool_advice nlohmann_json::nlohmann_json PkgConfig::libdw PkgConfig::compression
    Threads::Threads ${CMAKE_DL_LIBS})

add_subdirectory(launch)
add_subdirectory(pools)
add_subdirectory(render/html/page)

add_executable(whofreed_command main.cpp crash_report.cpp)
target_compile_definitions(whofreed_command PRIVATE WHOFREED_VERSION="${PROJECT_VERSION}" BOOST_STACKTRACE_LINK)
target_link_libraries(whofreed_command PRIVATE whofreed_launch whofreed_pools_command whofreed_report Boost::stacktrace_backtrace)
set_target_properties(whofreed_command PROPERTIES OUTPUT_NAME whofreed)

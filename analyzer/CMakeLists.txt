find_package(Boost CONFIG REQUIRED COMPONENTS stacktrace_backtrace)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(spdlog REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(libdw REQUIRED IMPORTED_TARGET libdw libelf)

add_library(whofreed_report STATIC
  report_command.cpp
)
target_link_libraries(whofreed_report
  PUBLIC whofreed_common CLI11::CLI11 fmt::fmt spdlog::spdlog
  PRIVATE nlohmann_json::nlohmann_json PkgConfig::libdw)

add_subdirectory(launch)

add_executable(whofreed_command main.cpp crash_report.cpp)
target_compile_definitions(whofreed_command PRIVATE WHOFREED_VERSION="${PROJECT_VERSION}" BOOST_STACKTRACE_LINK)
target_link_libraries(whofreed_command PRIVATE whofreed_launch whofreed_report Boost::stacktrace_backtrace)
set_target_properties(whofreed_command PROPERTIES OUTPUT_NAME whofreed)

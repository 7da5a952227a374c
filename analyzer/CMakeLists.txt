find_package(Boost CONFIG REQUIRED COMPONENTS stacktrace_backtrace)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(spdlog REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(libdw REQUIRED IMPORTED_TARGET libdw libelf)
pkg_check_modules(compression REQUIRED IMPORTED_TARGET zlib libzstd)

add_library(whofreed_report STATIC
  coverage.cpp
  libraries.cpp
  pool_use.cpp
  progress.cpp
  prose.cpp
  regular_file.cpp
  report.cpp
  report_command.cpp
  write_report.cpp
  findings/allocators.cpp
  findings/buffer_summary.cpp
  findings/bug_key.cpp
  findings/crash_summary.cpp
  findings/follow_ons.cpp
  findings/gpu_context.cpp
  findings/gpu_summary.cpp
  findings/group.cpp
  findings/other_ranks.cpp
  findings/phrases.cpp
  findings/rank.cpp
  findings/resolve.cpp
  findings/runtime_habits.cpp
  findings/summary.cpp
  findings/uneven_sizes.cpp
  findings/unseen_allocations.cpp
  findings/usual_cause.cpp
  gpu/architecture.cpp
  gpu/calls.cpp
  gpu/decompress.cpp
  gpu/device_code.cpp
  gpu/launch_rate.cpp
  gpu/use.cpp
  jobs/explain.cpp
  jobs/job.cpp
  jobs/rank_ends.cpp
  jobs/ranks.cpp
  render/json/findings.cpp
  render/json/gpu.cpp
  render/json/json.cpp
  render/text/findings.cpp
  render/text/gpu.cpp
  render/text/jobs.cpp
  render/text/ownership.cpp
  render/text/page.cpp
  render/text/pools.cpp
  render/text/stack.cpp
  render/text/text.cpp
  symbols/binary.cpp
  symbols/debug_info.cpp
  symbols/dwarf_names.cpp
  symbols/inlined_copies.cpp
  symbols/names.cpp
  symbols/origin.cpp
  symbols/source_files.cpp
  symbols/symbol_table.cpp
  symbols/symbolizer.cpp
  symbols/tail_calls.cpp
  trace/endings.cpp
  trace/family.cpp
  trace/library_handoffs.cpp
  trace/load.cpp
  trace/ownership.cpp
  trace/parse.cpp
  trace/read_model.cpp
  trace/records.cpp
)
target_link_libraries(whofreed_report
  PUBLIC whofreed_common CLI11::CLI11 fmt::fmt spdlog::spdlog
  PRIVATE whofreed_pool_advice nlohmann_json::nlohmann_json PkgConfig::libdw PkgConfig::compression)

add_subdirectory(launch)
add_subdirectory(pools)

add_executable(whofreed_command main.cpp crash_report.cpp)
target_compile_definitions(whofreed_command PRIVATE WHOFREED_VERSION="${PROJECT_VERSION}" BOOST_STACKTRACE_LINK)
target_link_libraries(whofreed_command PRIVATE whofreed_launch whofreed_pools_command whofreed_report Boost::stacktrace_backtrace)
set_target_properties(whofreed_command PROPERTIES OUTPUT_NAME whofreed)

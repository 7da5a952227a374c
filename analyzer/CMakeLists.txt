find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)
add_subdirectory(third_party)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
list(FILTER sources EXCLUDE REGEX "^(launch/|manual/|pools/|third_party/|main.cpp|crash_report.cpp)")
add_library(whofreed_report STATIC ${sources})
whofreed_unite_folders(whofreed_report)
target_compile_definitions(whofreed_report PRIVATE WHOFREED_VERSION="${PROJECT_VERSION}")
target_link_libraries(whofreed_report
  PUBLIC whofreed_common CLI11::CLI11 whofreed_text_libraries
  PRIVATE whofreed_html_page whofreed_pool_advice nlohmann_json::nlohmann_json whofreed_elf_libraries
    Threads::Threads ${CMAKE_DL_LIBS})

add_subdirectory(launch)
add_subdirectory(manual)
add_subdirectory(pools)
add_subdirectory(render/html/page)

add_executable(whofreed_command main.cpp crash_report.cpp)
target_compile_definitions(whofreed_command PRIVATE WHOFREED_VERSION="${PROJECT_VERSION}" BOOST_STACKTRACE_LINK)
target_link_libraries(whofreed_command PRIVATE
  whofreed_launch whofreed_manual whofreed_pools_command whofreed_report whofreed_stacktrace)
target_link_options(whofreed_command PRIVATE -static-libstdc++ -static-libgcc LINKER:--as-needed,--gc-sections)
set_target_properties(whofreed_command PROPERTIES OUTPUT_NAME whofreed)

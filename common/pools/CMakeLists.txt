find_path(TOML_INCLUDE_DIR toml++/toml.h)
if(NOT TOML_INCLUDE_DIR)
  message(FATAL_ERROR "toml++ is missing: install libtomlplusplus-dev, or run scripts/setup")
endif()

add_library(whofreed_pool_syntax OBJECT pool_file.cpp signature.cpp text.cpp)
target_include_directories(whofreed_pool_syntax PRIVATE ${PROJECT_SOURCE_DIR})
target_include_directories(whofreed_pool_syntax SYSTEM PRIVATE ${TOML_INCLUDE_DIR})
# Without TOML_FLOAT_CHARCONV the parser needs streams, whose locale is not set up before constructors run.
target_compile_definitions(whofreed_pool_syntax PRIVATE
  TOML_EXCEPTIONS=0 TOML_ENABLE_FORMATTERS=0 TOML_FLOAT_CHARCONV=1 TOML_MAX_NESTED_VALUES=8)
whofreed_runs_inside_programs(whofreed_pool_syntax)

add_executable(whofreed_embed_pools embed.cpp)
target_link_libraries(whofreed_embed_pools PRIVATE whofreed_pool_syntax whofreed_elf)
set_target_properties(whofreed_embed_pools PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

file(GLOB descriptions CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/pools/*/*.toml)
add_custom_command(OUTPUT built_ins.inc
  COMMAND whofreed_embed_pools built_ins.inc ${descriptions}
  DEPENDS whofreed_embed_pools ${descriptions}
  VERBATIM)

add_library(whofreed_pools STATIC
  ${CMAKE_CURRENT_BINARY_DIR}/built_ins.inc
  built_ins.cpp
  description.cpp
  inlining.cpp
  matcher.cpp
  name_index.cpp
  names.cpp
  overloads.cpp
  target.cpp
  $<TARGET_OBJECTS:whofreed_pool_syntax>
)
target_include_directories(whofreed_pools PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(whofreed_pools PUBLIC whofreed_common whofreed_elf)
whofreed_runs_inside_programs(whofreed_pools)

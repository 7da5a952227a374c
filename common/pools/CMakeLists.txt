find_path(TOML_INCLUDE_DIR toml++/toml.h)
if(NOT TOML_INCLUDE_DIR)
  message(FATAL_ERROR "toml++ is missing: install libtomlplusplus-dev, or run scripts/setup")
endif()

# The folder of a built-in description says whether it is on by default.
file(GLOB descriptions CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/pools/*/*.toml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${descriptions})
set(rows "")
foreach(path IN LISTS descriptions)
  cmake_path(GET path STEM name)
  set(is_default false)
  if(path MATCHES "/default/[^/]*$")
    set(is_default true)
  endif()
  file(READ ${path} text)
  string(APPEND rows "{\"${name}\", ${is_default}, R\"toml(${text})toml\"},\n")
endforeach()
file(CONFIGURE OUTPUT built_ins.inc CONTENT "@rows@" @ONLY)

add_library(whofreed_pools STATIC
  built_ins.cpp
  description.cpp
  matcher.cpp
  name_index.cpp
  names.cpp
  overloads.cpp
  pool_file.cpp
  signature.cpp
  target.cpp
  text.cpp
)
target_include_directories(whofreed_pools SYSTEM PRIVATE ${TOML_INCLUDE_DIR} ${CMAKE_CURRENT_BINARY_DIR})
# Without TOML_FLOAT_CHARCONV the parser needs streams, whose locale is not set up before constructors run.
target_compile_definitions(whofreed_pools PRIVATE
  TOML_EXCEPTIONS=0 TOML_ENABLE_FORMATTERS=0 TOML_FLOAT_CHARCONV=1 TOML_MAX_NESTED_VALUES=8)
target_link_libraries(whofreed_pools PUBLIC whofreed_elf)
whofreed_runs_inside_programs(whofreed_pools)

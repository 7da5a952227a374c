cmake_minimum_required(VERSION 3.20)
project(whofreed VERSION 0.1.0 LANGUAGES C CXX ASM)

option(WHOFREED_TESTS "Build the tests and the benchmark's programs" OFF)
option(WHOFREED_WERROR "Treat compiler warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(Unity)

add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers $<$<BOOL:${WHOFREED_WERROR}>:-Werror>)

add_subdirectory(common)
add_subdirectory(shim)
add_subdirectory(hooks)
add_subdirectory(analyzer)
add_subdirectory(gdb)

if(WHOFREED_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

# The command finds the library at ../lib.
install(TARGETS whofreed_command whofreed RUNTIME DESTINATION bin LIBRARY DESTINATION lib)
install(FILES include/whofreed.h DESTINATION include)

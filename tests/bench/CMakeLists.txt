find_package(Threads REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS workloads/*.cpp)
list(FILTER sources EXCLUDE REGEX /templates.cpp$)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_executable(bench_${name} ${source})
  target_compile_options(bench_${name} PRIVATE -O2 -g -fomit-frame-pointer)
  target_link_libraries(bench_${name} PRIVATE Threads::Threads)
  set_target_properties(bench_${name} PROPERTIES
    OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endforeach()

# Only parsed by the benchmark. This target, which nothing builds, describes it to clang-tidy.
add_library(bench_templates OBJECT EXCLUDE_FROM_ALL workloads/templates.cpp)

find_package(GTest REQUIRED)
include(GoogleTest)

add_subdirectory(unit/shim)
add_subdirectory(unit/analyzer)
add_subdirectory(unit/pools)
add_subdirectory(stacks)
add_subdirectory(e2e)
add_subdirectory(bench)

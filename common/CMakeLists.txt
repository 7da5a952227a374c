file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(whofreed_common STATIC ${sources})
whofreed_unite_folders(whofreed_common)
target_include_directories(whofreed_common PUBLIC ${PROJECT_SOURCE_DIR})
# Linked into the shim too, which has no C++ runtime.
target_compile_options(whofreed_common PRIVATE -fno-exceptions -fno-rtti)
set_target_properties(whofreed_common PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)

include(Shim)

file(GLOB sources CONFIGURE_DEPENDS elf/*.cpp)
add_library(whofreed_elf STATIC ${sources})
whofreed_unite_folders(whofreed_elf)
target_include_directories(whofreed_elf PUBLIC ${PROJECT_SOURCE_DIR})
whofreed_runs_inside_programs(whofreed_elf)

add_subdirectory(pools)

whofreed_find_private_library(ZYDIS Zydis libzydis-dev)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.S)
add_library(whofreed_hooks OBJECT ${sources})
whofreed_unite_folders(whofreed_hooks)
# The linker's --wrap, below, misses calls to a function that the same unit defines.
file(GLOB exporting *.cpp)
set_source_files_properties(${exporting} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_compile_definitions(whofreed_hooks PRIVATE WHOFREED_ZYDIS_PATH="${ZYDIS_PATH}")
whofreed_runs_inside_programs(whofreed_hooks)
target_link_libraries(whofreed_hooks PUBLIC whofreed_shim whofreed_pools)
# Otherwise the compiler takes the hooks for the functions that it knows, and rewrites calls among them.
target_compile_options(whofreed_hooks PRIVATE
  -fno-builtin-malloc -fno-builtin-calloc -fno-builtin-realloc -fno-builtin-free -fsized-deallocation
  ${without_vectors})
# No shared C++ runtime, since the program may bring its own. No lazy binding, which needs much stack.
target_link_options(whofreed_hooks INTERFACE -static-libstdc++ -static-libgcc
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map,--exclude-libs,ALL,--hash-style=both
  LINKER:-z,defs,-z,now,-z,nodelete,--as-needed,--build-id)
# The library's own allocations must not reach the program's heap, nor its copies glibc's vector code.
foreach(name IN ITEMS malloc realloc free _Znwm _Znam _ZnwmRKSt9nothrow_t _ZdlPv _ZdlPvm _ZdaPv _ZdaPvm
                      memset memcpy memmove)
  target_link_options(whofreed_hooks INTERFACE LINKER:--wrap=${name})
endforeach()
target_link_options(whofreed_hooks INTERFACE LINKER:--wrap=clock_gettime)
# Only dropped parts of libstdc++ call these, yet they would have every watched process load libm.
target_link_options(whofreed_hooks INTERFACE LINKER:--wrap=fegetround,--wrap=fesetround)
set_property(TARGET whofreed_hooks PROPERTY INTERFACE_LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)

add_library(whofreed SHARED $<TARGET_OBJECTS:whofreed_hooks>)
target_link_libraries(whofreed PRIVATE whofreed_hooks)

add_library(whofreed SHARED exec.cpp lifetime.cpp malloc.cpp operator_forms.cpp operators.cpp signals.cpp threads.cpp)
whofreed_runs_inside_programs(whofreed)
target_link_libraries(whofreed PRIVATE whofreed_shim)
# Otherwise the compiler takes the hooks for the functions that it knows, and rewrites calls among them.
target_compile_options(whofreed PRIVATE -fno-builtin-malloc -fno-builtin-calloc -fno-builtin-realloc -fno-builtin-free
                                        -fsized-deallocation)
# No shared C++ runtime, since the program may bring its own. No lazy binding, which needs much stack.
target_link_options(whofreed PRIVATE -static-libstdc++ -static-libgcc
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map,--exclude-libs,ALL,--hash-style=both
  LINKER:-z,defs,-z,now,-z,nodelete,--as-needed,--build-id)
set_property(TARGET whofreed APPEND PROPERTY LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)

add_library(whofreed_hooks OBJECT
  exec.cpp lifetime.cpp malloc.cpp operator_forms.cpp operators.cpp signals.cpp threads.cpp)
whofreed_runs_inside_programs(whofreed_hooks)
target_link_libraries(whofreed_hooks PUBLIC whofreed_shim)
# Otherwise the compiler takes the hooks for the functions that it knows, and rewrites calls among them.
target_compile_options(whofreed_hooks PRIVATE
  -fno-builtin-malloc -fno-builtin-calloc -fno-builtin-realloc -fno-builtin-free -fsized-deallocation)
# No shared C++ runtime, since the program may bring its own. No lazy binding, which needs much stack.
target_link_options(whofreed_hooks INTERFACE -static-libstdc++ -static-libgcc
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map,--exclude-libs,ALL,--hash-style=both
  LINKER:-z,defs,-z,now,-z,nodelete,--as-needed,--build-id)
set_property(TARGET whofreed_hooks PROPERTY INTERFACE_LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)

add_library(whofreed SHARED $<TARGET_OBJECTS:whofreed_hooks>)
target_link_libraries(whofreed PRIVATE whofreed_hooks)

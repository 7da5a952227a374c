function(add_probe name)
  add_library(${name} SHARED probe.cpp)
  target_compile_options(${name} PRIVATE -O0 -g)
  target_link_options(${name} PRIVATE ${ARGN})
  set_target_properties(${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  add_dependencies(pool_probes ${name})
endfunction()

# Leaves libNAME.so stripped, with a link to NAME.debug.
function(split_probe name)
  add_custom_command(TARGET ${name} POST_BUILD
    COMMAND ${CMAKE_OBJCOPY} --only-keep-debug lib${name}.so ${name}.debug
    COMMAND ${CMAKE_OBJCOPY} --strip-all --add-gnu-debuglink=${name}.debug lib${name}.so)
endfunction()

add_custom_target(pool_probes)
add_probe(pool_full LINKER:--build-id)
set_target_properties(pool_full PROPERTIES VERSION 1.2 SOVERSION 1)
add_probe(pool_stripped -s LINKER:--hash-style=gnu)
add_probe(pool_sysv -s LINKER:--hash-style=sysv)
add_probe(pool_split LINKER:--build-id)
add_probe(pool_no_id LINKER:--build-id=none)
split_probe(pool_split)
split_probe(pool_no_id)

# One small library, built in each of the ways that the symbolizer has to cope with.
add_custom_target(symbol_probes)

# This one is an ordinary target, which puts the source into the compilation database.
add_library(dwarf5_probe MODULE probe.cpp)
target_compile_options(dwarf5_probe PRIVATE -O2 -gdwarf-5)
set_target_properties(dwarf5_probe PROPERTIES
  PREFIX "" OUTPUT_NAME dwarf5 LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_dependencies(symbol_probes dwarf5_probe)

# Arguments after the compiler are its flags, and may go on with further COMMANDs.
function(add_probe name compiler)
  set(source ${CMAKE_CURRENT_SOURCE_DIR}/probe.cpp)
  add_custom_command(OUTPUT ${name}.so DEPENDS ${source} VERBATIM
    COMMAND ${compiler} -std=c++17 -O2 -shared -fPIC -Wl,--build-id ${source} -o ${name}.so ${ARGN})
  target_sources(symbol_probes PRIVATE ${name}.so)
endfunction()

add_probe(dwarf4 ${CMAKE_CXX_COMPILER} -gdwarf-4)
add_probe(lto ${CMAKE_CXX_COMPILER} -g -flto)
add_probe(split ${CMAKE_CXX_COMPILER} -g -gsplit-dwarf)
add_probe(debuglink ${CMAKE_CXX_COMPILER} -g
  COMMAND ${CMAKE_OBJCOPY} --only-keep-debug debuglink.so debuglink.debug
  COMMAND ${CMAKE_OBJCOPY} --strip-all --add-gnu-debuglink=debuglink.debug debuglink.so)
add_probe(symtab ${CMAKE_CXX_COMPILER})
add_probe(stripped ${CMAKE_CXX_COMPILER} -s)

find_program(CLANGXX clang++)
if(CLANGXX)
  add_probe(clang4 ${CLANGXX} -gdwarf-4)
  add_probe(clang5 ${CLANGXX} -gdwarf-5)
endif()

# Device code from the vendors' compilers. It is only read, never loaded.
function(add_kernel_probe name)
  set(source ${CMAKE_CURRENT_SOURCE_DIR}/kernel.cu)
  add_custom_command(OUTPUT ${name}.so DEPENDS ${source} VERBATIM COMMAND ${ARGN} -shared ${source} -o ${name}.so)
  target_sources(symbol_probes PRIVATE ${name}.so)
endfunction()

find_program(NVCC nvcc PATHS /usr/local/cuda/bin)
if(NVCC)
  add_kernel_probe(cuda ${NVCC} -cudart none -Xcompiler -fPIC -gencode arch=compute_80,code=sm_80
    -gencode arch=compute_90a,code=sm_90a -gencode arch=compute_86,code=compute_86)
endif()
find_program(HIPCC hipcc)
if(HIPCC)
  add_kernel_probe(hip ${CMAKE_COMMAND} -E env HIP_PLATFORM=amd
    ${HIPCC} -fPIC --offload-arch=gfx803 --offload-arch=gfx90a:xnack-)
endif()

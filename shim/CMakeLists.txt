include(Shim)

if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  message(FATAL_ERROR "whofreed supports x86-64 only; shim/arch holds what another processor needs")
endif()

whofreed_find_private_library(LIBUNWIND unwind-x86_64 libunwind-dev)
whofreed_find_private_library(MIMALLOC mimalloc libmimalloc-dev)
find_package(Threads REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.S)
add_library(whofreed_shim STATIC ${sources})
whofreed_unite_folders(whofreed_shim)
# Its loops of constant length are to be unrolled.
set_source_files_properties(heap/checksum.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -O3)
whofreed_runs_inside_programs(whofreed_shim)
# So that the thunk in front of a patched function need not save the vector registers.
set(without_vectors -mno-sse -mno-mmx)
set(without_vectors ${without_vectors} PARENT_SCOPE)
target_compile_options(whofreed_shim PRIVATE ${without_vectors} -ffunction-sections)
# The unit tests take only parts of it, without the hooks that the rest calls.
target_link_options(whofreed_shim INTERFACE LINKER:--gc-sections)
target_link_libraries(whofreed_shim PUBLIC whofreed_common whofreed_elf whofreed_pools Threads::Threads)
target_compile_definitions(whofreed_shim PRIVATE
  WHOFREED_LIBUNWIND_PATH="${LIBUNWIND_PATH}" WHOFREED_MIMALLOC_PATH="${MIMALLOC_PATH}")

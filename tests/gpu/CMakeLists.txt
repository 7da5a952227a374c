# Without a toolkit its stand-ins and programs are not built, and its tests say that they were skipped.
find_package(CUDAToolkit 13 QUIET)
if(CUDAToolkit_FOUND AND CUDAToolkit_NVCC_EXECUTABLE)
  set(WHOFREED_CUDA_INCLUDE ${CUDAToolkit_INCLUDE_DIRS})
  list(GET CUDAToolkit_INCLUDE_DIRS 0 cuda_headers)
else()
  message(STATUS "No CUDA 13 toolkit: its tests will be skipped")
endif()
find_program(WHOFREED_HIPCC hipcc)
find_path(WHOFREED_HIP_INCLUDE hip/hip_runtime_api.h)
find_library(WHOFREED_HIP_LIBRARY amdhip64)
if(WHOFREED_HIPCC AND WHOFREED_HIP_INCLUDE AND WHOFREED_HIP_LIBRARY)
  set(WHOFREED_HIP ON)
else()
  message(STATUS "No hipcc or libamdhip64: the HIP tests will be skipped")
endif()

set(STAND_INS ${CMAKE_CURRENT_BINARY_DIR}/lib)
add_subdirectory(abi)
add_subdirectory(stand_ins)
add_subdirectory(programs)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(gpu_tests ${sources} ${PROJECT_SOURCE_DIR}/hooks/gpu/functions.cpp)
whofreed_unite_folders(gpu_tests)
target_link_libraries(gpu_tests PRIVATE e2e_harness)
target_compile_definitions(gpu_tests PRIVATE
  GPU_SOURCES="${CMAKE_CURRENT_SOURCE_DIR}" GPU_BUILD="${CMAKE_CURRENT_BINARY_DIR}"
  CUDA_HEADERS="${cuda_headers}"
  CUDA_LIBRARIES="$<$<BOOL:${WHOFREED_CUDA_INCLUDE}>:${CUDAToolkit_LIBRARY_DIR}>"
  HIP_HEADERS="$<$<BOOL:${WHOFREED_HIP}>:${WHOFREED_HIP_INCLUDE}>")
# A new program is a new test, so it must cause a relink and with it a new discovery.
file(GLOB cases CONFIGURE_DEPENDS programs/bugs/* programs/correct/*)
set_target_properties(gpu_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR} LINK_DEPENDS "${cases}")
add_dependencies(gpu_tests gpu_abi gpu_programs)
gtest_discover_tests(gpu_tests TEST_PREFIX gpu. NO_PRETTY_VALUES DISCOVERY_TIMEOUT 60)

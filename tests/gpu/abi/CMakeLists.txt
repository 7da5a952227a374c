# Compiling these is the test.
add_custom_target(gpu_abi)
include_directories(${PROJECT_SOURCE_DIR})

if(WHOFREED_CUDA_INCLUDE)
  add_library(cuda_abi OBJECT cuda.cpp)
  target_include_directories(cuda_abi SYSTEM PRIVATE ${WHOFREED_CUDA_INCLUDE})
  add_dependencies(gpu_abi cuda_abi)
endif()

if(WHOFREED_HIP)
  add_library(hip_abi OBJECT hip.cpp)
  target_compile_definitions(hip_abi PRIVATE __HIP_PLATFORM_AMD__)
  target_include_directories(hip_abi SYSTEM PRIVATE ${WHOFREED_HIP_INCLUDE})
  add_dependencies(gpu_abi hip_abi)
endif()

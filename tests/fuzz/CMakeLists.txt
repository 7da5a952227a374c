option(WHOFREED_FUZZ "Link the readers to libFuzzer, as scripts/fuzz does" OFF)

add_library(fuzz_readers OBJECT readers.cpp)
target_compile_options(fuzz_readers PRIVATE -O0)
target_link_libraries(fuzz_readers PUBLIC whofreed_report whofreed_pools)

add_executable(fuzz_replay replay.cpp)
target_link_libraries(fuzz_replay PRIVATE fuzz_readers)

if(WHOFREED_FUZZ)
  add_executable(fuzzer fuzzer.cpp)
  target_link_libraries(fuzzer PRIVATE fuzz_readers -fsanitize=fuzzer)
  set_target_properties(fuzzer PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
else()
  add_library(fuzzer OBJECT EXCLUDE_FROM_ALL fuzzer.cpp)  # describes it to clang-tidy
  target_link_libraries(fuzzer PRIVATE fuzz_readers)
endif()
set_target_properties(fuzz_replay PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

file(GLOB inputs CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/failed failed/*/*)
foreach(input IN LISTS inputs)
  add_test(NAME fuzz.${input} COMMAND fuzz_replay ${CMAKE_CURRENT_SOURCE_DIR}/failed/${input})
  set_tests_properties(fuzz.${input} PROPERTIES TIMEOUT 60)
endforeach()

find_package(Boost REQUIRED)

# The real library, with every capture also checked against another unwinder.
add_library(whofreed_oracle SHARED oracle.cpp)
whofreed_runs_inside_programs(whofreed_oracle)
target_link_libraries(whofreed_oracle PRIVATE whofreed_hooks Boost::headers)
target_link_options(whofreed_oracle PRIVATE LINKER:--wrap=_ZN8whofreed11StackWalker7captureERKNS_8FunctionENS_6CallerE)

foreach(variant IN ITEMS "plain;-O2" "frame_pointers;-O2;-fno-omit-frame-pointer" "unoptimised;-O0")
  list(POP_FRONT variant name)
  add_executable(odd_frames_${name} odd_frames.cpp)
  target_compile_options(odd_frames_${name} PRIVATE ${variant})
  target_link_libraries(odd_frames_${name} PRIVATE ${CMAKE_DL_LIBS})
  set_target_properties(odd_frames_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endforeach()

# The same code at the same addresses, with frames of different sizes.
foreach(bytes IN ITEMS 256 512)
  add_library(frame_of_${bytes} MODULE reloaded.cpp)
  target_compile_definitions(frame_of_${bytes} PRIVATE FRAME_BYTES=${bytes})
  set_target_properties(frame_of_${bytes} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endforeach()

function(add_oracle_test name fewest_stacks)
  add_test(NAME stacks.${name}
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/compare $<TARGET_FILE:whofreed_oracle> ${fewest_stacks} ${ARGN})
endfunction()

foreach(name IN ITEMS plain frame_pointers unoptimised)
  add_oracle_test(odd_frames_${name} 20000
    $<TARGET_FILE:odd_frames_${name}> $<TARGET_FILE:frame_of_256> $<TARGET_FILE:frame_of_512>)
endforeach()
add_oracle_test(shallow 20000 env WHOFREED_DEPTH=1 $<TARGET_FILE:odd_frames_plain>)
add_oracle_test(deep 20000 env WHOFREED_DEPTH=256 $<TARGET_FILE:odd_frames_plain>)
add_oracle_test(python 200000 env PYTHONMALLOC=malloc /usr/bin/python3 -c
  "import ast, ssl, sqlite3, decimal, inspect\nast.dump(ast.parse(inspect.getsource(inspect)))")
add_oracle_test(clang 100000 clang++ -std=c++20 -O1 -S -o /dev/null ${CMAKE_CURRENT_SOURCE_DIR}/odd_frames.cpp)
add_oracle_test(gcc 100000 g++ -std=c++20 -O1 -S -o /dev/null ${CMAKE_CURRENT_SOURCE_DIR}/odd_frames.cpp)
add_oracle_test(sqlite 10000 sqlite3 :memory:
  "WITH RECURSIVE n(i) AS (VALUES(1) UNION SELECT i + 1 FROM n LIMIT 9000) SELECT max(upper(hex(i))) FROM n")
add_oracle_test(bash 10000 bash -c "f() { (($1)) && x=$(echo $1) f $(($1 - 1))\n}\nf 60 || true")

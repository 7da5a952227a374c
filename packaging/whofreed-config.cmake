# Gives whofreed::command, whofreed::library (to preload, not to link), whofreed::annotations, and:
#
#   whofreed_add_test(NAME <name> [OPTIONS <option>...] [MPIRUN <argument>...]
#                     COMMAND <target or program> [<argument>...])
#
# All that follows COMMAND is the program's. The trace goes to whofreed-traces/<name> in the test's folder.
if(CMAKE_VERSION VERSION_LESS 3.18)
  set(whofreed_FOUND FALSE)
  set(whofreed_NOT_FOUND_MESSAGE "whofreed needs CMake 3.18 or later")
  return()
endif()
cmake_policy(VERSION 3.18)

include("${CMAKE_CURRENT_LIST_DIR}/whofreed-targets.cmake")

function(whofreed_add_test)
  # Each part is kept as code, since a list would lose empty arguments and split others.
  foreach(part IN ITEMS NAME OPTIONS MPIRUN COMMAND)
    set(code_${part} "")
  endforeach()
  set(part "")
  set(name "")
  set(index 0)
  while(index LESS ARGC)
    set(word "${ARGV${index}}")
    math(EXPR index "${index} + 1")
    if(NOT part STREQUAL "COMMAND" AND word MATCHES "^(NAME|OPTIONS|MPIRUN|COMMAND)$")
      set(part ${word})
      continue()
    elseif(part STREQUAL "" OR (part STREQUAL "NAME" AND NOT name STREQUAL ""))
      message(FATAL_ERROR "whofreed_add_test: '${word}' follows none of OPTIONS, MPIRUN and COMMAND")
    elseif(part STREQUAL "NAME")
      set(name "${word}")
    elseif(part STREQUAL "COMMAND" AND code_COMMAND STREQUAL "" AND TARGET "${word}")
      set(word "$<TARGET_FILE:${word}>")
    endif()
    string(APPEND code_${part} " [========[\n${word}]========]")
  endwhile()
  if(name STREQUAL "" OR code_COMMAND STREQUAL "")
    message(FATAL_ERROR "whofreed_add_test needs a NAME and a COMMAND")
  endif()

  set(verb run)
  if(NOT code_MPIRUN STREQUAL "")
    set(verb mpirun)
  endif()
  string(REGEX REPLACE "[^A-Za-z0-9_.+-]" _ folder "${name}")
  cmake_language(EVAL CODE "add_test(NAME ${code_NAME} COMMAND whofreed::command ${verb}
    -o [[whofreed-traces/${folder}]] ${code_OPTIONS} -- ${code_MPIRUN} ${code_COMMAND})")
endfunction()

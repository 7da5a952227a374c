# For code that runs inside other programs' allocation calls: no C++ runtime, no lazy TLS, nothing exported.
function(whofreed_runs_inside_programs target)
  set_target_properties(${target} PROPERTIES
    POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  target_compile_options(${target} PRIVATE -g -fno-plt -fno-stack-protector -ftls-model=initial-exec
    -fasynchronous-unwind-tables -U_FORTIFY_SOURCE
    "$<$<COMPILE_LANGUAGE:CXX>:-fno-exceptions;-fno-rtti;-fno-threadsafe-statics>")
endfunction()

# Sets ${prefix}_PATH to where the shim will find the library: absolute, or else relative to the shim.
# Its name is the soname, which outlasts upgrades of the package.
function(whofreed_find_private_library prefix name package)
  find_library(${prefix}_LIBRARY lib${name}.so)
  if(NOT ${prefix}_LIBRARY)
    message(FATAL_ERROR "lib${name}.so is missing: install ${package}, or run scripts/setup")
  endif()
  execute_process(COMMAND ${CMAKE_OBJDUMP} -p ${${prefix}_LIBRARY} OUTPUT_VARIABLE headers COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCH "SONAME +([^\n]+)" _ "${headers}")
  if(WHOFREED_CARRY_LIBRARIES)
    set(path whofreed/${CMAKE_MATCH_1})
    configure_file(${${prefix}_LIBRARY} ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/${path} COPYONLY)
    install(FILES ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/${path} DESTINATION lib/whofreed)
  else()
    cmake_path(REPLACE_FILENAME ${prefix}_LIBRARY ${CMAKE_MATCH_1} OUTPUT_VARIABLE path)
  endif()
  set_property(GLOBAL APPEND PROPERTY WHOFREED_PRIVATE_LIBRARIES ${path})
  set(${prefix}_PATH ${path} PARENT_SCOPE)
endfunction()

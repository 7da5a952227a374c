# The build folder is laid out as an installation is.
set(folder share/whofreed/gdb)
set(loader libwhofreed.so-gdb.py)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.py)
foreach(source IN LISTS sources)
  configure_file(${source} ${PROJECT_BINARY_DIR}/${folder}/${source} COPYONLY)
endforeach()
configure_file(load.py ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/${loader} COPYONLY)

install(DIRECTORY ${PROJECT_BINARY_DIR}/${folder}/ DESTINATION ${folder} PATTERN __pycache__ EXCLUDE)
# gdb trusts its own folder, but looks there only if there is no script beside the library.
install(CODE "
  set(place lib)
  if(CMAKE_INSTALL_PREFIX STREQUAL /usr)
    set(place share/gdb/auto-load/usr/lib)
  endif()
  file(INSTALL [[${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/${loader}]] DESTINATION \"\${CMAKE_INSTALL_PREFIX}/\${place}\")")

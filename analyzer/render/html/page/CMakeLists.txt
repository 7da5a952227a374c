# The page is a library of its own, so that a change to it rebuilds nothing else.
file(GLOB parts CONFIGURE_DEPENDS *.html *.css *.js)
add_custom_command(OUTPUT page.cpp
  COMMAND ${CMAKE_COMMAND} -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
  DEPENDS embed.cmake ${parts}
  VERBATIM)
add_library(whofreed_html_page STATIC ${CMAKE_CURRENT_BINARY_DIR}/page.cpp)
target_include_directories(whofreed_html_page PRIVATE ${PROJECT_SOURCE_DIR})

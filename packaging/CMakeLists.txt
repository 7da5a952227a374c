# The folders are fixed, not those of GNUInstallDirs: the parts find each other by relative paths.
include(CMakePackageConfigHelpers)

add_library(whofreed_annotations INTERFACE)
target_include_directories(whofreed_annotations INTERFACE $<INSTALL_INTERFACE:include>)
set_target_properties(whofreed_annotations PROPERTIES EXPORT_NAME annotations)
set_target_properties(whofreed_command PROPERTIES EXPORT_NAME command)
set_target_properties(whofreed PROPERTIES EXPORT_NAME library)
install(TARGETS whofreed_command whofreed whofreed_annotations EXPORT whofreed-targets
  RUNTIME DESTINATION bin LIBRARY DESTINATION lib)
install(FILES ../include/whofreed.h DESTINATION include)

write_basic_package_version_file(whofreed-config-version.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT whofreed-targets NAMESPACE whofreed:: DESTINATION lib/cmake/whofreed)
install(FILES whofreed-config.cmake ${CMAKE_CURRENT_BINARY_DIR}/whofreed-config-version.cmake
  DESTINATION lib/cmake/whofreed)

install(DIRECTORY ../docs ../examples DESTINATION share/doc/whofreed USE_SOURCE_PERMISSIONS)
install(FILES ../README.md ../CHANGELOG.md ../LICENSE DESTINATION share/doc/whofreed)

# For scripts/package: what the shim loads by itself, which no tool can tell from its headers.
get_property(private_libraries GLOBAL PROPERTY WHOFREED_PRIVATE_LIBRARIES)
file(GENERATE OUTPUT private-libraries.txt CONTENT "$<JOIN:${private_libraries},\n>\n")

add_custom_command(OUTPUT whofreed.1 COMMAND whofreed_command --print-manual > whofreed.1 DEPENDS whofreed_command)
add_custom_target(whofreed_man_page ALL DEPENDS whofreed.1)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/whofreed.1 DESTINATION share/man/man1)
install(FILES completion/whofreed.bash DESTINATION share/bash-completion/completions RENAME whofreed)
install(FILES completion/whofreed.zsh DESTINATION share/zsh/site-functions RENAME _whofreed)

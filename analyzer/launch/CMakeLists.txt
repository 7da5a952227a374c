file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(whofreed_launch STATIC ${sources})
whofreed_unite_folders(whofreed_launch)
target_link_libraries(whofreed_launch PUBLIC whofreed_report PRIVATE whofreed_elf whofreed_pool_advice whofreed_elf_libraries)

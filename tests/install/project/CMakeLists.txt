# A user's project.
cmake_minimum_required(VERSION 3.18)
project(user C)
enable_testing()
find_package(whofreed 0.1 REQUIRED)

add_executable(releases releases.c)
target_link_libraries(releases PRIVATE whofreed::annotations)

whofreed_add_test(NAME once COMMAND releases "" "a;b" "[[c]]" OPTIONS)
whofreed_add_test(NAME twice COMMAND releases)
whofreed_add_test(NAME twice/tolerated OPTIONS --fail-on none COMMAND releases)
whofreed_add_test(NAME job OPTIONS --launcher env MPIRUN PMI_RANK=0 PMI_SIZE=1 COMMAND releases)

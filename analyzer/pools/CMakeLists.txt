add_library(whofreed_pool_advice STATIC draft.cpp functions.cpp guess.cpp near_names.cpp selection.cpp)
target_link_libraries(whofreed_pool_advice PUBLIC whofreed_pools PRIVATE whofreed_common fmt::fmt)

add_library(whofreed_pools_command STATIC command.cpp listing.cpp)
target_link_libraries(whofreed_pools_command PRIVATE whofreed_pool_advice whofreed_report)

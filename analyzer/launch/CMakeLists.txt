add_library(whofreed_launch STATIC
  commands.cpp
  hydra_arguments.cpp
  launch_record.cpp
  preload.cpp
  program.cpp
  rank_starter.cpp
  recording.cpp
  run.cpp
  signal_relay.cpp
  supervise.cpp
  watchable.cpp
)
target_link_libraries(whofreed_launch PUBLIC whofreed_report PRIVATE whofreed_pool_advice PkgConfig::libdw)

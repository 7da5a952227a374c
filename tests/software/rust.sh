# shellcheck shell=bash
# watches: rustc workload
/usr/bin/rustc --edition 2021 -O -g "$SOFTWARE/programs/workload.rs"
./workload

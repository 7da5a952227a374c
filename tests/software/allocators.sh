# shellcheck shell=bash
# Programs that are linked to another allocator, and a real one that has it preloaded, behind the shim or ahead of it.
# watches: jemalloc tcmalloc mimalloc
for library in libjemalloc.so.2 libtcmalloc_minimal.so.4 libmimalloc.so.2; do
  g++ -O2 -g -fopenmp "$SOFTWARE/programs/tasks.cpp" -Wl,--no-as-needed -l:$library -o "with-$library"
  OMP_NUM_THREADS=6 OMP_WAIT_POLICY=passive "./with-$library"
  for order in "${LD_PRELOAD:-} $library" "$library ${LD_PRELOAD:-}"; do
    rm -f data.db
    LD_PRELOAD=$order bash -eu "$SOURCES/software/sqlite.sh"
  done
done

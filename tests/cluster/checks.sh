# shellcheck shell=bash disable=SC2154,SC2034
# What the parts of scripts/test-cluster share. It has set $root, $build and $work.
passed=0
failed=0

# One MPI's program, from its prefix or else from the distribution: tool openmpi|mpich NAME
tool() {
  local prefix=${1^^}
  if [[ -n ${!prefix} ]]; then echo "${!prefix}/bin/$2"; else echo "$2.$1"; fi
}

prepare_head() {
  cd "$work" || exit
  chmod 755 .
  hostname head
  ip link set lo up
  printf '%s\n' '127.0.0.1 localhost' '10.0.0.1 head' '10.0.0.2 one' '10.0.0.3 two' > hosts
  mount --bind hosts /etc/hosts
  ip link add switch type bridge
  ip address add 10.0.0.1/24 dev switch
  ip link set switch up

  export PATH=$build/bin:$PATH HOME=$work TMPDIR=$work
  # Over UCX's tcp, MPICH 4.0 at times hangs in MPI_Finalize, watched or not.
  export UCX_TLS=self,sm
  export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_btl=self,tcp OMPI_MCA_pml=ob1
  export OMPI_MCA_mpi_yield_when_idle=1 OMPI_MCA_hwloc_base_binding_policy=none
  local mpi prefix
  for mpi in openmpi mpich; do
    mkdir "$mpi"
    prefix=${mpi^^}
    OMPI_CC=gcc MPICH_CC=gcc "$(tool "$mpi" mpicc)" -g "$root/tests/cluster/job.c" -o "$mpi/job" \
      ${!prefix:+"-Wl,-rpath,${!prefix}/lib"}
  done
  gcc -shared -x c /dev/null -o own.so
  # Says whether both the shim and the user's own library are preloaded.
  cat > preloads <<'END'
#!/bin/sh
case $LD_PRELOAD in */libwhofreed.so:*/own.so) exec "$@" ;; esac
echo "LD_PRELOAD is $LD_PRELOAD"
exit 1
END
  chmod +x preloads
}

await() {
  local deadline=$((SECONDS + 120))
  until "$@"; do
    ((SECONDS < deadline)) || { echo "timed out: $*" >&2 && return 1; }
    sleep 0.2
  done
}

has_lines() { (($(grep -cs "$2" "$3") == $1)); } 2> /dev/null

# Starts a check, and runs its command with the output in ./log and the exit status in $status.
attempt() {
  check=$1
  shift
  rm -rf trace whofreed.*
  status=0
  timeout 60 "$@" > log 2>&1 < /dev/null || status=$?
}

# Compares a text with a pattern: expect PATTERN TEXT
expect() {
  # shellcheck disable=SC2053
  if [[ $2 == $1 ]]; then
    echo "ok    $check"
    passed=$((passed + 1))
  else
    printf 'FAIL  %s\n  wanted: %s\n  got:    %s\n' "$check" "$1" "$2"
    head -n 20 log | sed 's/^/  | /'
    failed=$((failed + 1))
  fi
}

summary() { whofreed report --format json "$@" | python3 "$root/tests/cluster/summary.py" || true; }

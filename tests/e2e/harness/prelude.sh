# shellcheck shell=bash
# Read before every test's script.
export PATH="$BUILD/bin:$PROGRAMS/gcc:/usr/bin:/bin:/usr/sbin:/sbin" LANG=C.UTF-8 TERM=xterm SHELL=/bin/bash
export SHIM="$BUILD/lib/libwhofreed.so"
export SLAB="$SOURCES/programs/slab.toml"
# MPI jobs stay on this machine, and may have more ranks than it has cores.
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
export OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_oob_tcp_if_include=lo UCX_TLS=self,sm
export OMPI_MCA_mpi_yield_when_idle=1 OMPI_MCA_hwloc_base_binding_policy=none OMPI_MCA_odls_base_sigkill_timeout=0
# Jobs that start at once would race to create Open MPI's shared folder.
export OMPI_MCA_orte_tmpdir_base=$HOME/..
ulimit -Sc 0
umask 022

# Waits until a command succeeds, or ends the script as hung.
await() {
  local deadline=$((SECONDS + 20))
  until "$@"; do
    ((SECONDS < deadline)) || exit 124
    sleep 0.01
  done
}

# Runs a command line with a terminal for stdin, stdout and stderr. Our stdin is typed, our stdout is shown.
on_terminal() {
  script --quiet --return --command "exec $1" /dev/null
}

# Installs whofreed in the given folder.
install_in() {
  mkdir -p "$1/bin" "$1/lib" && cp "$BUILD/bin/whofreed" "$1/bin" && cp "$SHIM" "$1/lib"
  [[ ! -d $BUILD/lib/whofreed ]] || cp -r "$BUILD/lib/whofreed" "$1/lib"
}

# Runs a command as someone whom permissions bind.
unprivileged() {
  if ((EUID == 0)); then setpriv --reuid=65534 --regid=65534 --clear-groups "$@"; else "$@"; fi
}

# Overwrites bytes of a file: patch_bytes FILE OFFSET ESCAPED-BYTES
patch_bytes() {
  printf '%b' "$3" | dd of="$1" bs=1 seek="$2" conv=notrunc status=none
}

# shellcheck shell=bash disable=SC2154,SC2034
# Two hosts beside the head, for scripts/test-cluster. Each has its own name, network and ./local,
# which the head sees as ./disk-NAME.

add_host() {
  local name=$1 address=$2 pid
  mkdir "disk-$name"
  unshare --net --uts --mount sh -c \
    "hostname $name && mount --bind disk-$name local && echo \$\$ > $name.pid && exec sleep infinity" &
  await test -s "$name.pid"
  pid=$(< "$name.pid")
  ip link add "to-$name" type veth peer name eth0 netns "$pid"
  ip link set "to-$name" master switch up
  nsenter --target "$pid" --net sh -c "ip link set lo up && ip address add $address/24 dev eth0 && ip link set eth0 up"
}

mkdir local
add_host one 10.0.0.2
add_host two 10.0.0.3

# Like ssh, it hands on no variable, and has a shell read the command.
gcc -static "$root/tests/cluster/forget_environment.c" -o forget_environment
cat > remote-shell << END
#!/bin/sh
while [ "\${1#-}" != "\$1" ]; do shift; done
host=\$1
shift
exec "$work/forget_environment" /usr/bin/env PATH=/usr/bin:/bin HOME="$work" TMPDIR="$work/local" \\
  nsenter --target "\$(cat "$work/\$host.pid")" --net --uts --mount sh -c "\$*"
END
chmod +x remote-shell
export OMPI_MCA_plm_rsh_agent=$work/remote-shell PRTE_MCA_plm_ssh_agent=$work/remote-shell
export HYDRA_LAUNCHER=ssh HYDRA_LAUNCHER_EXEC=$work/remote-shell

mkdir -p 'with space/bin' 'with space/lib'
cp "$build/bin/whofreed" 'with space/bin'
cp "$build/lib/libwhofreed.so" 'with space/lib'
cp "$root/tests/cluster/slots.toml" local/

four='0:job@one 1:job@one 2:job@two 3:job@two'
twice='double-free:heap:1,2,3'

for mpi in openmpi mpich; do
  mpirun=$(tool "$mpi" mpirun)
  if [[ $mpi == openmpi ]]; then
    hosts=(--host 'one:2,two:2' -n 4)
    own_preload=(-x "LD_PRELOAD=$work/own.so")
  else
    hosts=(-hosts 'one:2,two:2' -n 4)
    own_preload=(-envnone -env UCX_TLS "$UCX_TLS" -env LD_PRELOAD "$work/own.so")
  fi
  launch=(mpirun --launcher "$mpirun" -o trace)

  attempt "$mpi: two hosts, correct" whofreed "${launch[@]}" "${hosts[@]}" "$mpi/job"
  expect "0 sum 6 clean $four" "$status $(grep ^sum log) $(summary trace)"

  attempt "$mpi: options, and a pool file that only the head has" \
    whofreed "${launch[@]}" --ranks 1,3 --pools local/slots.toml "${hosts[@]}" "$mpi/job" pool
  expect "23 errors 1:job@one 3:job@two double-free:slots:1,3" "$status $(summary trace)"

  attempt "$mpi: the user's LD_PRELOAD and wrapper" whofreed "${launch[@]}" "${hosts[@]}" "${own_preload[@]}" ./preloads "$mpi/job" heap
  expect "23 errors *3:job@two* $twice" "$status $(summary trace)"

  attempt "$mpi: installed under a path with a space" 'with space/bin/whofreed' "${launch[@]}" "${hosts[@]}" "$mpi/job" heap
  expect "23 errors $four $twice" "$status $(summary trace)"

  attempt "$mpi: mpirun whofreed record" "$mpirun" "${hosts[@]}" "$build/bin/whofreed" record "$mpi/job" heap
  folders=(whofreed.*)
  expect "1 1 errors $four $twice" "${#folders[@]} $(grep -c 'recording to' log) $(summary whofreed.*)"

  attempt "$mpi: traces on local disks are not clean" whofreed "${launch[@]}" -o "local/$mpi" "${hosts[@]}" "$mpi/job"
  expect 2 "$status"
  check="$mpi: nor is one host's"
  expect "not-watched 0:job@one 1:job@one" "$(summary "disk-one/$mpi")"
  check="$mpi: gathered, they are"
  expect "clean $four" "$(summary "local/$mpi" disk-{one,two}/"$mpi")"
done

# shellcheck shell=bash disable=SC2154,SC2034
# A single-node Slurm on loopback, for scripts/test-cluster.

start_slurm() {
  mkdir -p slurm/state slurm/spool
  mungekey --create --keyfile "$work/slurm/key"
  munged --foreground --force --key-file "$work/slurm/key" --socket "$work/slurm/munge" \
    --pid-file "$work/slurm/munged.pid" --seed-file "$work/slurm/seed" > slurm/munged.log 2>&1 &
  export SLURM_CONF=$work/slurm/slurm.conf
  cat > "$SLURM_CONF" << END
ClusterName=test
SlurmctldHost=head(127.0.0.1)
AuthInfo=socket=$work/slurm/munge
StateSaveLocation=$work/slurm/state
SlurmdSpoolDir=$work/slurm/spool
SlurmctldPidFile=$work/slurm/slurmctld.pid
SlurmdPidFile=$work/slurm/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SlurmdParameters=config_overrides
MailProg=/bin/true
KillWait=2
NodeName=head NodeAddr=127.0.0.1 CPUs=8
PartitionName=all Nodes=head Default=YES
END
  await test -S slurm/munge
  slurmctld -D > slurm/slurmctld.log 2>&1 &
  slurmd -D > slurm/slurmd.log 2>&1 &
  await is_node_idle || fail "Slurm did not start: $(tail -n 5 slurm/*.log)"
}

is_node_idle() { [[ $(sinfo --noheader --format %T 2> /dev/null) == idle ]]; }

start_slurm
three='0:job@head 1:job@head 2:job@head'
twice='double-free:heap:1,2'
declare -A plugin=([openmpi]=pmix [mpich]=pmi2)

for mpi in openmpi mpich; do
  srun=(srun "--mpi=${plugin[$mpi]}" -n 3)

  attempt "$mpi: --launcher srun, correct" whofreed mpirun --launcher "${srun[*]}" -o trace "$mpi/job"
  expect "0 sum 3 clean $three" "$status $(grep ^sum log) $(summary trace)"

  attempt "$mpi: --launcher srun, faulty" whofreed mpirun --launcher srun -o trace "${srun[@]:1}" "$mpi/job" heap
  expect "23 errors $three $twice" "$status $(summary trace)"

  attempt "$mpi: srun whofreed record" "${srun[@]}" whofreed record "$mpi/job" heap
  expect "1 whofreed.slurm-*.0 errors $three $twice" "$(grep -c 'recording to' log) $(echo whofreed.*) $(summary whofreed.*)"

  # Its daemons are a step's tasks, or else it has the batch script's SLURM_PROCID.
  attempt "$mpi: mpirun in an allocation" salloc -n 3 whofreed mpirun --launcher "$(tool "$mpi" mpirun)" -o trace -n 3 "$mpi/job" heap
  expect "23 errors $three $twice" "$status $(summary trace)"
done

srun=(srun --mpi=pmi2 -n 3)

attempt "srun with LD_PRELOAD" "${srun[@]}" "--export=ALL,LD_PRELOAD=$build/lib/libwhofreed.so" mpich/job heap
expect "1 errors $three $twice" "$(grep -c 'recording in' log) $(summary whofreed.*)"

attempt "--export=NONE and --ranks" whofreed mpirun --launcher "${srun[*]}" -o trace --ranks 0 --export=NONE "$work/mpich/job"
expect "0 clean 0:job@head" "$status $(summary trace)"

attempt "--export of LD_PRELOAD" whofreed mpirun --launcher "${srun[*]}" -o trace "--export=ALL,LD_PRELOAD=$work/own.so" ./preloads mpich/job heap
expect "23 errors *2:job@head* $twice" "$status $(summary trace)"

printf '%s\n' '0 mpich/job' '1-2 mpich/job heap' > programs
attempt "--multi-prog" whofreed mpirun --launcher "${srun[*]}" -o trace --multi-prog programs
expect "23 errors $three $twice" "$status $(summary trace)"

printf '%s\n' '#!/bin/sh' 'echo print own prolog' > prolog
chmod +x prolog
attempt "the user's task prolog" env SLURM_TASK_PROLOG="$work/prolog" whofreed mpirun --launcher "${srun[*]}" -o trace mpich/job
expect "0 3 clean $three" "$status $(grep -c 'own prolog' log) $(summary trace)"

attempt "a batch script is no rank" sbatch --wait -n 3 -o batch.log --wrap 'whofreed run -o trace true'
expect "0 clean None:true@head" "$status $(summary trace)"

# A batch job whose ranks have made their mistake and wait: submit_waiting SBATCH-OPTION... COMMAND
submit_waiting() {
  rm -f batch.log
  attempt "$check" sbatch --parsable -n 3 -o batch.log "${@:1:$#-1}" --wrap "${*: -1} mpich/job heap wait"
  job=$(< log)
  await has_lines 2 ^waiting batch.log
}

check="scancel of srun whofreed record"
submit_waiting "${srun[*]} whofreed record -o trace"
scancel "$job"
await is_node_idle
expect "errors $three $twice" "$(summary trace)"

check="scancel --signal=KILL of the step still gives the report"
submit_waiting "whofreed mpirun --launcher '${srun[*]}' -o trace --format json --report-file step.json"
scancel --signal=KILL "$job.0"
await is_node_idle
expect "errors $three $twice" "$(python3 "$root/tests/cluster/summary.py" < step.json)"

check="the time limit"
submit_waiting --time=1 "exec whofreed mpirun --launcher '${srun[*]}' -o trace"
await is_node_idle
expect "1 errors $three $twice" "$(grep -c 'JOB.*TIME LIMIT' batch.log) $(summary trace)"

unset SLURM_CONF

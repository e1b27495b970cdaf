#!/usr/bin/env bash
# Submits a job in N shards as a Slurm array, and a last job that joins them into DIR/table.csv and
# DIR/store. After a failure, run it again as it was: it submits only what is not done. See shard.sh.
#
#   slurm.sh DIR N COMMAND...         such as: slurm.sh work 100 sprouts --max 12 --family L,P
#
# SLURM_OPTIONS goes to sbatch, such as "--time 12:00:00 --mem 8G --cpus-per-task 4". DIR, these
# scripts and nimtab must be where the nodes can reach them.
set -euo pipefail

if [[ ${1:-} == --task ]]; then
  step=$2 dir=$3 count=$4
  shift 4
  # nimtab may go a tenth past its own limit, and must not go past Slurm's.
  cpus=${SLURM_CPUS_PER_TASK:-1}
  megabytes=${SLURM_MEM_PER_NODE:-$((${SLURM_MEM_PER_CPU:-0} * cpus))}
  limits="--threads $cpus"
  ((megabytes == 0)) || limits+=" --memory-limit $((megabytes * 9 / 10))M"
  RUN_OPTIONS=${RUN_OPTIONS:-$limits} exec "$step" "$dir" "$count" "${SLURM_ARRAY_TASK_ID:-merge}" "$@"
fi

if (($# < 3)); then
  echo "usage: slurm.sh DIR N COMMAND..." >&2
  exit 2
fi
step=$(cd "$(dirname "$0")" && pwd)/shard.sh dir=$1 count=$2
shift 2
read -ra options <<<"${SLURM_OPTIONS:-}"
submit=(sbatch --parsable --job-name nimtab --open-mode append "${options[@]}")
task=("$0" --task "$step" "$dir" "$count" "$@")

"$step" "$dir" "$count" begin "$@"
open=()
for ((shard = 1; shard <= count; shard++)); do
  [[ -e $dir/done-$shard ]] || open+=("$shard")
done
after=()
if ((${#open[@]} > 0)); then
  array=$("${submit[@]}" --requeue --array "$(IFS=, && echo "${open[*]}")" \
    --output "$dir/shard-%a.log" "${task[@]}")
  after=(--dependency "afterany:${array%%;*}")
  echo "job ${array%%;*}: ${#open[@]} of $count shards"
fi
merge=$("${submit[@]}" "${after[@]}" --output "$dir/merge.log" "${task[@]}")
echo "job ${merge%%;*}: the merge"

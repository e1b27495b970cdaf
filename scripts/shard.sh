#!/usr/bin/env bash
# One step of a sharded job, for a scheduler to run. Every step is safe to run again.
#
#   shard.sh DIR N I COMMAND...       does shard I of N, unless it is done; resumes it otherwise
#   shard.sh DIR N merge COMMAND...   joins the shards into DIR/table.csv, their stores into DIR/store
#   shard.sh DIR N begin COMMAND...   only checks that DIR is for this job
#
# NIMTAB names the program, SEED a store to start from, and RUN_OPTIONS such options as --threads
# and --time-limit, which may differ from one attempt to the next.
set -euo pipefail
if (($# < 4)) || [[ ! $2 =~ ^[1-9][0-9]*$ ]]; then
  echo "usage: shard.sh DIR N I|merge|begin COMMAND..." >&2
  exit 2
fi
dir=$1 count=$2 step=$3 nimtab=${NIMTAB:-nimtab}
shift 3
read -ra options <<<"${RUN_OPTIONS:-}"

mkdir -p "$dir"
if [[ ! -s $dir/job ]]; then
  printf '%s\n' "$count" "$@" >"$dir/job"
elif ! printf '%s\n' "$count" "$@" | cmp -s - "$dir/job"; then
  echo "error: $dir holds another job: $(paste -sd' ' "$dir/job")" >&2
  exit 2
fi

case $step in
begin) ;;
merge)
  shopt -s nullglob
  tables=("$dir"/shard-*.csv) stores=("$dir"/store-*/) status=0
  if ((${#tables[@]} == 0)); then
    echo "error: no shard has written a table" >&2
    exit 3
  fi
  "$nimtab" merge "${tables[@]}" --out "$dir/table.csv" || status=$?
  if ((${#stores[@]} > 0)); then
    "$nimtab" merge "${stores[@]}" --out "$dir/store" --quiet || status=$?
  fi
  exit "$status"
  ;;
*)
  [[ -e $dir/done-$step ]] && exit
  if [[ -n ${SEED:-} ]]; then
    "$nimtab" merge "$SEED" --out "$dir/store-$step" --quiet
  fi
  # A scheduler signals this shell too, which should wait for nimtab to write what it knows.
  trap : INT TERM
  "$nimtab" "$@" "${options[@]}" --shard "$step/$count" --store "$dir/store-$step" \
    --out "$dir/shard-$step.csv"
  touch "$dir/done-$step"
  ;;
esac

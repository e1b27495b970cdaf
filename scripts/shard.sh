#!/usr/bin/env bash
# One step of a sharded job, for a scheduler to run. Every step is safe to run again.
#
#   shard.sh DIR N begin COMMAND...   copies the input into DIR; if it has changed, all shards are redone
#   shard.sh DIR N I COMMAND...       does shard I of N, unless it is done; resumes it otherwise
#   shard.sh DIR N merge COMMAND...   joins the shards into DIR/table.csv, their stores into DIR/store
#   shard.sh DIR N open COMMAND...    lists the shards that are not done
#   shard.sh DIR N options COMMAND... prints the options that do not decide the table, for RUN_OPTIONS
#
# NIMTAB names the program, SEED a store to start from, and RUN_OPTIONS further options, which win
# over the command's. Only --threads, --memory-limit, --time-limit, --progress and --quiet may differ from one
# attempt to the next.
#
# A scheduler's script may set these too:
#   JOB_HAS_BEGUN     if it has run `begin`, so that the original input is not looked at again, and
#                     COMMAND may be left out
#   DEFAULT_THREADS   the threads of a shard that asks for no number
#   SHARDS_AT_ONCE    how many shards share the machine's memory, if they ask for no limit
#   MOST_THREADS, MOST_MEMORY   what a step gets, unless it asks for less
#
# These scripts must run in bash 3.2, where `set -u` takes an empty array for an unset one. That is
# why an array that may be empty is written ${array[@]+"${array[@]}"}.
set -euo pipefail

refuse() {
  echo "error: $*" >&2
  exit 2
}

keep_all_rows() {
  refuse "a shard keeps all its rows; leave out $1, and give it to nimtab merge afterwards"
}

# Sorts the words of a command. `name`, `words`, `files` and `ruleset` decide the table; `format`
# and the options of the run do not.
read_command() {
  local option value positions=0 past_options=''
  name='' words=() files=() ruleset='' format=csv threads='' memory='' time_limit='' progress='' quiet=''
  while (($# > 0)); do
    option=$1
    shift
    if [[ -n $past_options || $option != -* ]]; then
      if [[ -z $name ]]; then
        name=$option
      elif [[ $name == ruleset && $positions == 0 ]]; then
        ruleset=$option positions=1
      else
        words+=("$option") positions=1
      fi
      continue
    fi
    case $option in
    --) words+=(--) past_options=1 && continue ;;
    --misere | --statistics) words+=("$option") && continue ;;
    --first | --grid) keep_all_rows "$option" ;;
    --quiet) quiet=--quiet && continue ;;
    --explain | --help | -h) refuse "$option makes no table to share out; give it to nimtab itself" ;;
    --*=*) value=${option#*=} option=${option%%=*} ;;
    *)
      (($# > 0)) || refuse "$option needs a value"
      value=$1
      shift
      ;;
    esac
    case $option in
    --file) files+=("$value") ;;
    --ruleset) [[ $name == ruleset ]] || ruleset=$value ;;
    --format) format=$(echo "$value" | tr '[:upper:]' '[:lower:]') ;;
    --threads) threads=$value ;;
    --memory-limit) memory=$value ;;
    --time-limit) time_limit=$value ;;
    --progress) progress=$value ;;
    --out) refuse "leave out --out: the table is written to $dir/table.csv" ;;
    --store) refuse "leave out --store: the results are kept in $dir/store, and SEED=$value starts from yours" ;;
    --shard) refuse "leave out --shard: the script deals out the $count shards itself" ;;
    --where | --mark | --wrap) keep_all_rows "$option" ;;
    --proof)
      ((count == 1)) || refuse "every shard would replace the file of --proof; leave it out, and" \
        "afterwards give nimtab the command with --proof and --store $dir/store"
      words+=("$option=$value")
      ;;
    *) words+=("$option=$value") ;;
    esac
  done

  case $name in
  solve) ((positions > 0 || ${#files[@]} > 0)) || files=(-) ;;
  ruleset) [[ -n $ruleset ]] || refuse "name the ruleset file" ;;
  period | quotient | sprouts | boards) ;;
  '') [[ -n $has_begun ]] || refuse "name a command of nimtab, such as period or solve" ;;
  *) refuse "only period, quotient, sprouts, boards, solve and ruleset can be split into shards, and the command is \`$name\`" ;;
  esac
  case $format in
  csv | tsv | json) extension=$format ;;
  markdown) extension=md ;;
  latex) extension=tex ;;
  *) refuse "--format $format: shards are joined as csv, tsv, markdown, latex or json" ;;
  esac
  [[ $threads =~ ^[+]?[0-9]*$ ]] || refuse "--threads $threads: expected one number"
  [[ -z $memory || -n $(amount "$memory") ]] ||
    refuse "--memory-limit $memory: expected a size such as 500M or 4G"
}

# Prints a number such as 8 or 1.5G in full, or nothing if it is not one.
amount() {
  echo "$1" | LC_ALL=C awk '{
    text = tolower($0); gsub(/[_ ]/, "", text)
    if (!match(text, /^[+]?[0-9.]+(e[-+]?[0-9]+)?/)) exit
    number = substr(text, 1, RLENGTH); unit = substr(text, RLENGTH + 1)
    if (unit ~ /^b?$/) printf "%.0f\n", number
    if (unit ~ /^[kmgtpe]i?b?$/) printf "%.0f\n", number * 1024 ^ index("kmgtpe", substr(unit, 1, 1))
  }'
}

# within OPTION ASKED MOST prints the option with the lesser figure. Either figure may be empty.
within() {
  local figure=${2:-$3}
  if [[ -n $2 && -n $3 ]] && awk "BEGIN { exit !($(amount "$2") > $(amount "$3")) }"; then
    echo "note: $1 $2 is more than the scheduler's grant allows; using $3" >&2
    figure=$3
  fi
  [[ -z $figure ]] || echo "$1 ${figure// /}"
}

# Prints the limits on memory of this process's control group and of those above it, on Linux.
group_limits() {
  local controllers group root
  [[ -r /proc/self/cgroup ]] || return 0
  while IFS=: read -r _ controllers group; do
    [[ -z $controllers || $controllers == *memory* ]] || continue
    root=/sys/fs/cgroup${controllers:+/memory} group=$group/
    while [[ $group == */* ]]; do
      group=${group%/*}
      cat "$root$group"/memory.{max,high,limit_in_bytes} 2>/dev/null || true
    done
  done </proc/self/cgroup
}

# Prints a shard's part of the three quarters of the memory that nimtab would take alone. A `ulimit`
# holds for each process, and so is not shared.
memory_share() {
  ((${SHARDS_AT_ONCE:-1} > 1)) || return 0
  {
    sysctl -n hw.memsize 2>/dev/null || echo $(($(getconf _PHYS_PAGES) * $(getconf PAGE_SIZE)))
    group_limits
    printf '%s KiB\n' "$(ulimit -v)" "$(ulimit -d)"
  } | LC_ALL=C awk -v shards="$SHARDS_AT_ONCE" '$1 ~ /^[1-9][0-9]*$/ {
    bytes = $2 == "KiB" ? $1 * 1024 : $1 / shards
    if (!least || bytes < least) least = bytes
  } END { if (least) printf "%dM\n", least * 3 / 4 / 2 ^ 20 }'
}

# Copies the command and its input into the folder $1. A pipe can be read only once and a file can
# change, so the shards read only these copies.
copy_job() {
  local file copy number=0
  mkdir "$1"
  printf '%s\0' "$count" "$name" ${words[@]+"${words[@]}"} >"$1/command"
  : >"$1/files"
  if [[ $ruleset == - || (-n $ruleset && ! -f $ruleset && -e $ruleset) ]]; then
    refuse "the ruleset must be a file, and not a pipe; save it first"
  elif [[ -n $ruleset ]] && ! cat <"$ruleset" >"$1/ruleset"; then
    exit 4
  fi
  for file in ${files[@]+"${files[@]}"}; do
    number=$((number + 1))
    [[ $file == - || (-e $file && -r $file && ! -d $file) ]] || {
      echo "error: cannot read $file, which --file names" >&2
      exit 4
    }
    if [[ $file == /dev/null || (-f $file && $file != - && $file != /dev/stdin && $file != /dev/fd/*) ]]; then
      copy=$number-${file##*/}
      cat <"$file" >"$1/$copy"
    else
      copy=$number-piped
      copy_pipe "$file" "$1/$copy"
    fi
    printf '%s\0' "$copy" >>"$1/files"
  done
  copy_sets "$1"
}

# The shards read the file of `subtract-@FILE` in its place, and the copy only shows a change. The
# path ends where the size of a heap begins.
copy_sets() {
  local word file number=0
  for word in ${words[@]+"${words[@]}"}; do
    while [[ $word != --* && $word == *-@* ]]; do
      word=${word#*-@} number=$((number + 1))
      file=${word%%:[0-9 ]*}
      if [[ $file == - || $file == /dev/stdin || (-e $file && ! -f $file) ]]; then
        refuse "the set in $file must be a file, and not a pipe; save it first"
      fi
      [[ ! -f $file ]] || cat <"$file" >"$1/set-$number"
    done
  done
}

copy_pipe() {
  local earlier=$record/${2##*/}
  if [[ $1 != - && $1 != /dev/stdin ]]; then
    cat <"$1" >"$2"
  elif [[ ! -t 0 ]]; then
    cat >"$2"
  fi
  if [[ -s $2 ]]; then
    return
  elif [[ $step != begin && -e $earlier ]]; then
    # A scheduler gives its tasks no input, and they go on with what `begin` was given.
    cp "$earlier" "$2"
  else
    [[ $1 != - ]] || set -- "standard input"
    refuse "no position came from $1; name positions, give --file FILE, or pipe them in"
  fi
}

# Sees to it that the record in DIR is of this command and this input, and all tables there too.
check_job() {
  local advice="use another folder, with SEED=$dir/store to keep what is proved"
  mkdir -p "$dir"
  draft=$(mktemp -d "$dir/.draft-XXXXXXXX")
  trap 'rm -rf "$draft"' EXIT
  local new=$draft/${record##*/}
  copy_job "$new"

  if [[ $step == begin ]] && cmp -s "$new/command" "$record/command" && ! has_input_of "$new"; then
    echo "note: the input has changed, so every shard is done again, from its store" >&2
    mv "$record" "$draft/old"
  fi
  if [[ ! -d $record ]]; then
    # No table here is known to be of this input. The stores hold for any input, and stay.
    printf '%s\0' "$dir"/{done-[0-9]*,shard-[0-9]*.csv,shard-[0-9]*.part} | xargs -0 rm -f
    remove_tables
    echo "${draft##*-}" >"$new/id"
    # Of several steps that start at once only one can rename its folder; the others compare.
    if mv "$new" "$dir/" 2>"$draft/fault"; then return; fi
    [[ -d $record ]] || refuse "cannot record the job: $(cat "$draft/fault")"
  fi
  cmp -s "$new/command" "$record/command" ||
    refuse "$dir holds another job: $(tr '\0' ' ' <"$record/command" | sed 's/ $//'); $advice"
  has_input_of "$new" ||
    refuse "the input has changed since the job in $dir began; run the step \`begin\` to start it afresh"
}

has_input_of() {
  diff -rq -x id "$1" "$record" >/dev/null
}

remove_tables() {
  rm -f "$dir"/table.{csv,tsv,json,md,tex}
}

is_done() {
  [[ -e $dir/done-$1 && -e $dir/shard-$1.csv ]]
}

list_open() {
  local shard
  for ((shard = 1; shard <= count; shard++)); do is_done "$shard" || echo "$shard"; done
}

print_options() {
  echo "--format=$format" ${threads:+"--threads=$threads"} ${memory:+"--memory-limit=${memory// /}"} \
    ${time_limit:+"--time-limit=${time_limit// /}"} ${progress:+"--progress=${progress// /}"} ${quiet:+"$quiet"}
}

do_shard() {
  local id word recorded=() copies=() status=0
  id=$(<"$record/id")
  while IFS= read -rd '' word; do recorded+=("$word"); done <"$record/command"
  while IFS= read -rd '' word; do copies+=(--file "$record/$word"); done <"$record/files"
  if [[ -e $record/ruleset ]]; then
    [[ ${recorded[1]} == ruleset ]] || copies+=(--ruleset)
    copies+=("$record/ruleset")
  fi
  [[ ${recorded[0]} == "$count" ]] || refuse "$dir holds another job, of ${recorded[0]} shards"
  if is_done "$step"; then return; fi
  rm -f "$dir/done-$step"

  read -ra limits <<<"$(within --threads "${threads:-${DEFAULT_THREADS:-}}" "${MOST_THREADS:-}") $(
    within --memory-limit "${memory:-$(memory_share)}" "${MOST_MEMORY:-}"
  )"
  if [[ -n ${SEED:-} ]]; then
    "$nimtab" merge "$SEED" --out "$dir/store-$step" --quiet ${grant[@]+"${grant[@]}"}
  fi
  # A scheduler signals this shell too, which should wait for nimtab to write what it knows.
  trap : HUP INT TERM
  local part=$dir/shard-$step.$id.part
  # The recorded words come last, since they may hold a `--`.
  recorded=("${recorded[1]}" ${copies[@]+"${copies[@]}"} ${limits[@]+"${limits[@]}"}
    ${time_limit:+--time-limit "$time_limit"} ${progress:+--progress "$progress"} ${quiet:+"$quiet"}
    --shard "$step/$count" --store "$dir/store-$step" --out "$part" "${recorded[@]:2}")
  "$nimtab" "${recorded[@]}" </dev/null || status=$?

  if [[ $(<"$record/id") != "$id" ]]; then
    rm -f "$part"
    refuse "the job began afresh with other input while shard $step/$count ran; run the shard again"
  fi
  [[ ! -e $part ]] || mv "$part" "$dir/shard-$step.csv"
  ((status == 0)) || exit "$status"
  touch "$dir/done-$step"
}

# join LIST OPTION... merges the files that LIST names. As arguments they could be too many.
join() {
  "$nimtab" merge --files-from - "${@:2}" ${quiet:+"$quiet"} ${grant[@]+"${grant[@]}"} <<<"$1"
}

do_merge() {
  local shard tables stores open status=0
  tables=$(for ((shard = 1; shard <= count; shard++)); do
    [[ ! -e $dir/shard-$shard.csv ]] || printf '%s\n' "$dir/shard-$shard.csv"
  done)
  stores=$(for ((shard = 1; shard <= count; shard++)); do
    [[ ! -e $dir/store-$shard/results.nimtab ]] || printf '%s\n' "$dir/store-$shard"
  done)
  read -rd '' -a open <<<"$(list_open)" || true
  # A merge that fails writes nothing, and an earlier table must not pass for its result.
  remove_tables
  if [[ -z $tables ]]; then
    echo "error: no shard has written a table" >&2
    exit 3
  fi
  join "$tables" --out "$dir/table.csv" || status=$?
  if [[ $format != csv && -e $dir/table.csv ]]; then
    join "$tables" --out "$dir/table.$extension" || status=$?
  fi
  # The tables alone cannot show a missing shard if those that are there have no rows.
  if [[ $status == 0 && -n ${open[0]:-} ]]; then
    echo "error: incomplete: shard ${open[0]}/$count is not done (${#open[@]} in all); run it again" >&2
    status=3
  fi
  [[ -z $stores ]] || join "$stores" --out "$dir/store" || status=$?
  exit "$status"
}

a_count='^[1-9][0-9]*$' a_step='^(begin|merge|open|options|[1-9][0-9]*)$'
if (($# < 3)) || [[ -z $1 || ! $2 =~ $a_count || ! $3 =~ $a_step ]]; then
  echo "usage: shard.sh DIR N begin|I|merge|open|options COMMAND..." >&2
  exit 2
fi
dir=$1 count=$2 step=$3 nimtab=${NIMTAB:-nimtab} has_begun=${JOB_HAS_BEGUN:-}
shift 3
[[ $step != begin ]] || has_begun=''
[[ $dir != *$'\n'* ]] || refuse "the folder's name has a line break, and the merge lists its files one a line"
((${#count} <= 7 && count <= 1000000)) || refuse "a job may have at most 1000000 shards, not $count"
[[ $dir != -* ]] || dir=./$dir
record=$dir/job-input
read -rd '' -a run_options <<<"${RUN_OPTIONS:-}" || true
read -ra grant <<<"${MOST_THREADS:+--threads $MOST_THREADS} ${MOST_MEMORY:+--memory-limit $MOST_MEMORY}"

# RUN_OPTIONS goes last among the options, so before a `--` if there is one.
options_end=0
for word in "$@"; do
  [[ $word != -- ]] || break
  options_end=$((options_end + 1))
done
read_command "${@:1:options_end}" ${run_options[@]+"${run_options[@]}"} "${@:options_end+1}"

if [[ -z $has_begun ]]; then
  check_job
elif [[ ! -d $record ]]; then
  refuse "$dir holds no job any more; start the job again"
fi
case $step in
begin) ;;
merge) do_merge ;;
open) list_open ;;
options) print_options ;;
*) do_shard ;;
esac

#!/usr/bin/env python3
"""Runs `nimtab bench` on two builds in turn, and compares their results and their best times.

Exits 1 if a checksum differs, or if the new build is slower than the tolerance allows.
"""

import argparse
import csv
import subprocess
import sys

Key = tuple[str, str]


def bench(program: str, arguments: list[str]) -> dict[Key, tuple[float, str]]:
    """The seconds and the checksum of each workload at each number of threads."""
    try:
        run = subprocess.run(
            [program, "bench", *arguments], check=True, stdout=subprocess.PIPE, text=True
        )
    except (OSError, subprocess.CalledProcessError) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
    return {
        (row["workload"], row["threads"]): (float(row["seconds"]), row["checksum"])
        for row in csv.DictReader(run.stdout.splitlines())
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("old", help="the build to compare with")
    parser.add_argument("new", help="the build to judge")
    parser.add_argument("workloads", nargs="*", help="default: all")
    parser.add_argument("--threads", help="as for nimtab bench, such as 1,2")
    parser.add_argument("--rounds", type=int, default=3, help="default: 3")
    parser.add_argument(
        "--tolerance", type=float, default=1.2, help="the ratio of times that fails; default: 1.2"
    )
    options = parser.parse_args()
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")
    arguments = options.workloads + (["--threads", options.threads] if options.threads else [])
    rounds = [
        (bench(options.old, arguments), bench(options.new, arguments))
        for _ in range(options.rounds)
    ]

    print("workload,threads,old_seconds,new_seconds,ratio,verdict")
    verdicts = set()
    for key in rounds[0][0]:
        if key not in rounds[0][1]:
            print(f"{key[0]},{key[1]},,,,missing")
            verdicts.add("missing")
            continue
        old, new = (min(both[build][key][0] for both in rounds) for build in (0, 1))
        ratio = new / max(old, 0.001)
        if len({run[key][1] for both in rounds for run in both}) > 1:
            verdict = "results differ"
        else:
            verdict = "slower" if ratio > options.tolerance else "ok"
        verdicts.add(verdict)
        print(f"{key[0]},{key[1]},{old:.3f},{new:.3f},{ratio:.2f},{verdict}")
    return 0 if verdicts == {"ok"} else 1


if __name__ == "__main__":
    sys.exit(main())

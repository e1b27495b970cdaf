#!/usr/bin/env python3
"""Time `nimtab period CODE --limit N` on 2 threads against ogsolve's fastest method.

The two programs take turns, and each is given its best time, so that a busy machine slows both.
The last value of each sequence is compared too.
"""

import argparse
import re
import statistics
import subprocess
import time
from pathlib import Path

WORK = ["0.6:1048576", "0.04:131072", "0.16:500000", "0.56:640000", "0.127:90000", "0.354:4000000"]
METHODS = ["rc2", "rc", "rcs", "rc2s", "naive"]


def timed(command: list[str], limit: float | None = None) -> tuple[float, str]:
    start = time.perf_counter()
    done = subprocess.run(command, capture_output=True, text=True, check=True, timeout=limit)
    return time.perf_counter() - start, done.stdout


def fastest_method(peer: list[str]) -> tuple[float, str, str]:
    """A method is cut off once it is slower than the best so far."""
    best: tuple[float, str, str] | None = None
    for method in METHODS:
        try:
            seconds, output = timed([*peer, "-m", method], best[0] if best else None)
        except subprocess.TimeoutExpired:
            continue
        if best is None or seconds < best[0]:
            best = (seconds, method, output)
    assert best is not None
    return best


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ogsolve", help="the peer's binary")
    parser.add_argument("work", nargs="*", default=WORK, metavar="CODE:N")
    parser.add_argument("--nimtab", default=str(Path(__file__).parents[1] / "target/release/nimtab"))
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()

    ratios = []
    print("code,limit,method,ogsolve_seconds,nimtab_seconds,ratio")
    for work in args.work:
        code, limit = work.split(":")
        peer = [args.ogsolve, code, "-n", limit]
        ours = [args.nimtab, "period", code, "--limit", limit, "--threads", "2"]
        theirs, method, output = fastest_method(peer)
        last = timed([args.nimtab, "solve", work, "--columns", "grundy"])[1].strip().split(",")[-1]
        if not re.search(rf"nimber of {limit}: {last}\b", output):
            raise SystemExit(f"{work}: nimtab finds {last}, but ogsolve says\n{output}")
        best = float("inf")
        for _ in range(args.rounds):
            best = min(best, timed(ours)[0])
            theirs = min(theirs, timed([*peer, "-m", method])[0])
        ratios.append(theirs / best)
        print(f"{code},{limit},{method},{theirs:.3f},{best:.4f},{ratios[-1]:.1f}", flush=True)
    print(f"geometric mean {statistics.geometric_mean(ratios):.1f}, least {min(ratios):.1f}")


if __name__ == "__main__":
    main()

"""Times Tectum beside its peers. Each file workloads_*.py holds a dictionary WORKLOADS."""

import argparse
import importlib
import json
import sys
from dataclasses import asdict

from measure import FOLDER, Workload


def find_workloads() -> dict[str, Workload]:
    workloads: dict[str, Workload] = {}
    for path in sorted(FOLDER.glob("workloads_*.py")):
        workloads |= importlib.import_module(path.stem).WORKLOADS
    return workloads


def main() -> int:
    workloads = find_workloads()
    parser = argparse.ArgumentParser(prog="scripts/bench", description="Time Tectum and its peers.")
    parser.add_argument("--json", action="store_true", help="print one JSON line per workload")
    parser.add_argument("names", nargs="*", metavar="WORKLOAD", help=", ".join(workloads))
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.names if name not in workloads]:
        parser.error(f"unknown workload {unknown[0]}; the choices are: {', '.join(workloads)}")

    all_met = True
    for name in arguments.names or workloads:
        target, result = workloads[name].target, workloads[name].compare()
        ratio = result.peer_seconds / result.tectum_seconds
        met = ratio >= target and result.accurate
        all_met &= met
        if arguments.json:
            line = {"workload": name, "ratio": round(ratio, 2), "target": target, "met": met}
            print(json.dumps(line | asdict(result)), flush=True)
        else:
            print(
                f"{name:22} {ratio:7.1f}x  target {target:5g}x  {'met   ' if met else 'MISSED'}  "
                f"{result.peer} {result.peer_seconds:.4g} s, Tectum {result.tectum_seconds:.4g} s; "
                f"{result.metric} {result.peer_value:.4g}, {result.tectum_value:.4g}",
                flush=True,
            )
    return 0 if all_met else 1


if __name__ == "__main__":
    sys.exit(main())

"""Holds the JSON report on stdin to what a form of a program must give.

usage: judge.py POOL correct|faulty
"""
import json
import sys

MIN_CALLS = 100


def main() -> int:
    name, form = sys.argv[1:]
    report = json.load(sys.stdin)
    calls = sum(pool["calls"] for pool in report["pools"] if pool["name"] == name)
    problems = [finding["kind"] for finding in report["findings"] if finding["severity"] != "note"]
    ends = {process["end"] for process in report["processes"] if not process["end"].startswith("exec")}
    planted = ["double-free"] if form == "faulty" else []
    passed = calls >= MIN_CALLS and ends == {"exit 0"} and problems == planted
    print(f"{'ok' if passed else 'FAILED'}: {name}, {form}: {calls} calls, {problems or 'no findings'}")
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())

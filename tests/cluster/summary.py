"""Says in one line what scripts/test-cluster asserts about the JSON report on stdin."""
import json
import os
import sys


def main() -> None:
    report = json.load(sys.stdin)
    processes = sorted(f"{process['rank']}:{os.path.basename(process['command'][0])}@{process['host']}"
                       for process in report["processes"])
    problems = sorted(f"{finding['kind']}:{finding['allocator']}:{','.join(map(str, finding['ranks']))}"
                      for finding in report["findings"] if finding["severity"] != "note")
    print(report["verdict"], *processes, *problems)


if __name__ == "__main__":
    main()

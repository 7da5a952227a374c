"""Judges the JSON report of an item, by the comments in its script. usage: judge_item.py SCRIPT REPORT

`# watches: NAME...` are programs whose allocations must have been seen.
`# provokes: KIND TEXT` is a finding that is caused on purpose, in a process with TEXT in its command line.
Leaks are only counted, since real programs have them.
"""
import json
import re
import sys
from pathlib import Path

script = Path(sys.argv[1]).read_text()
report = json.loads(Path(sys.argv[2]).read_text())
processes = report["processes"]
provoked = re.findall(r"^# provokes: (\S+) (.*)", script, re.MULTILINE)
problems = []

for name in " ".join(re.findall(r"^# watches: (.*)", script, re.MULTILINE)).split():
    if not any(name in " ".join(each["command"][:1]) and each["allocations"] > 0 for each in processes):
        problems.append(f"no allocation of {name} was seen")

leaks = on_purpose = 0
for finding in report["findings"]:
    pid = finding["events"][0]["pid"]
    commands = " ".join(word for each in processes if each["pid"] == pid for word in each["command"])
    if finding["kind"] == "leak":
        leaks += 1
    elif any(finding["kind"] == kind and text in commands for kind, text in provoked):
        on_purpose += 1
    elif finding["severity"] != "note":
        problems.append(f"{finding['kind']} in {commands[:300]!r}")

seen = f"{sum(each['allocations'] for each in processes):,} allocations in {len(processes)} processes"
seen += f", {on_purpose} findings that it provokes" if on_purpose else ""
seen += f", {leaks} leaking sites" if leaks else ""
print("\n".join(problems) or seen)
sys.exit(1 if problems else 0)

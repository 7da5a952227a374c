# shellcheck shell=bash
# CPython's own tests. What is compared is each test's name and outcome.
# watches: python3
# test_run_abort and test_daemon_threads_fatal_error demand that these two children abort.
# provokes: crash os.abort()
# provokes: crash _testcapi.run_in_subinterp
/usr/bin/python3 -m test -j4 --junit-xml results.xml test_threading test_subprocess test_ctypes test_signal >&2
/usr/bin/python3 -c '
from xml.etree import ElementTree
for case in ElementTree.parse("results.xml").iter("testcase"):
    print(case.get("name"), [part.tag for part in case if not part.tag.startswith("system-")])' | sort

# shellcheck shell=bash
gdb -q -batch -nx -ex 'print sizeof(long) * 7' -ex 'python print(len(set(map(str, range(9000)))))' /bin/true 2> /dev/null

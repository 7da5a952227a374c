# shellcheck shell=bash
# gdb stops a watched program, steps over its allocations, watches a block, and calls malloc inside it.
# watches: debuggee gdb
gcc -g -pthread "$SOFTWARE/programs/debuggee.c" -o debuggee
gdb -q -batch -nx -iex 'set debuginfod enabled off' -ex 'break sum_squares' -ex run -ex next -ex next -ex 'print *block' \
  -ex 'watch -location block[3]' -ex continue -ex 'print block[3]' -ex delete \
  -ex 'print (int)strlen((char*)strdup("made by gdb"))' -ex up -ex 'print count' \
  -ex 'break malloc' -ex continue -ex delete -ex continue -ex "print \$_exitcode" ./debuggee |
  grep -E '^(\$[0-9]+ =|sum)'

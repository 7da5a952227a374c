# shellcheck shell=bash
for part in 1 2 3 4 5; do
  printf '#include <stdio.h>\n__attribute__((constructor)) static void f(void) { puts("%s"); }\n' $part > part$part.c
done
echo 'int main(void) {}' > app.c
echo 'app: app.o part1.o part2.o part3.o part4.o part5.o' > Makefile
make --silent -j4 CFLAGS=-O2
./app

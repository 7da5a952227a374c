# shellcheck shell=bash
clang++ -O2 -w -I"$SOURCES/programs" -S -o - "$SOURCES/programs/props/long_template_names.cpp" | sha256sum
echo 'int main() { return undeclared; }' | { clang++ -fsyntax-only -x c++ - 2>&1 || echo "status $?"; }

# shellcheck shell=bash
for allocator in pymalloc malloc; do
  PYTHONMALLOC=$allocator python3 -X faulthandler "$SOURCES/software/extensions.py"
done

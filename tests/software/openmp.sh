# shellcheck shell=bash
# GNU's runtime from Fortran and C++, and LLVM's from C++.
# watches: fortran gnu llvm
gfortran -O2 -g -fopenmp "$SOFTWARE/programs/workload.f90" -o fortran
g++ -O2 -g -fopenmp "$SOFTWARE/programs/tasks.cpp" -o gnu
clang++ -O2 -g -fopenmp "$SOFTWARE/programs/tasks.cpp" -o llvm
for program in fortran gnu llvm; do OMP_NUM_THREADS=6 OMP_WAIT_POLICY=passive ./$program; done

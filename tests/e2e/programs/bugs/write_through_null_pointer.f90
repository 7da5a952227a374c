! The Fortran runtime's handler prints a backtrace and raises the signal again.
! error: crash
! status: 139
program solver
  implicit none
  integer, pointer, volatile :: cell => null()
  cell = 1  ! @call
end program

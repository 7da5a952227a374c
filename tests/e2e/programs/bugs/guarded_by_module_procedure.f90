! error: overflow
! options: --guard function=grid::resize
module grid
  real(8), allocatable, volatile :: cells(:)
contains
  subroutine resize(length)
    integer :: length
    allocate (cells(length))
  end subroutine
end module

! flags: -fno-inline
program main
  use grid
  call resize(8)
  cells(command_argument_count() + 9) = 1  ! @call
end program

! error: overflow size=40
program stencil
  implicit none
  integer, allocatable, volatile :: cells(:)
  integer, volatile :: last = 11
  integer :: i
  allocate(cells(10))  ! @alloc
  do i = 1, last
    cells(i) = i
  end do
  deallocate(cells)
end program

! Two pointers share a target, and each is deallocated.
! error: double-free count=1 size=800
program grid
  implicit none
  real(8), pointer, volatile :: field(:), view(:)
  allocate(field(100))  ! @alloc
  field = 1
  view => field
  print *, sum(view)
  deallocate(field)  ! @free
  deallocate(view)  ! @bad-free
end program

! Fortran has addresses of its own for MPI_IN_PLACE and MPI_BOTTOM, and passes a section as a copy or a descriptor.
! ranks: 2
program sections
  use mpi_f08
  implicit none
  integer :: rank
  double precision, allocatable :: grid(:, :)

  call MPI_Init()
  call MPI_Comm_rank(MPI_COMM_WORLD, rank)
  allocate(grid(6, 5), source=dble(rank + 1))
  call MPI_Bcast(grid(6, :), 5, MPI_DOUBLE_PRECISION, 1, MPI_COMM_WORLD)
  call MPI_Allreduce(MPI_IN_PLACE, grid, 30, MPI_DOUBLE_PRECISION, MPI_SUM, MPI_COMM_WORLD)
  if (rank == 0) print *, sum(grid)
  deallocate(grid)
  call with_the_old_interface(rank)
  call MPI_Finalize()
end program

subroutine with_the_old_interface(rank)
  implicit none
  include 'mpif.h'
  integer :: rank, ierror, both, which, requests(2)
  integer(MPI_ADDRESS_KIND) :: addresses(2)
  integer, allocatable, asynchronous :: first(:), second(:)

  allocate(first(3), second(3), source=rank)
  call MPI_Get_address(first, addresses(1), ierror)
  call MPI_Get_address(second, addresses(2), ierror)
  call MPI_Type_create_hindexed(2, [3, 3], addresses, MPI_INTEGER, both, ierror)
  call MPI_Type_commit(both, ierror)
  call MPI_Bcast(MPI_BOTTOM, 1, both, 1, MPI_COMM_WORLD, ierror)
  call MPI_Irecv(first, 3, MPI_INTEGER, 1 - rank, 0, MPI_COMM_WORLD, requests(1), ierror)
  call MPI_Isend(second, 3, MPI_INTEGER, 1 - rank, 0, MPI_COMM_WORLD, requests(2), ierror)
  call MPI_Waitany(2, requests, which, MPI_STATUS_IGNORE, ierror)
  call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE, ierror)
  if (rank == 0) print *, first
  deallocate(first, second)
end subroutine

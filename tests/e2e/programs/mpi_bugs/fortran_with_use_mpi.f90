! ranks: 2
! error: overflow ranks=[1] size=36 given=40
! error: overflow ranks=[0,1] size=72 detail=buffer-written
! error: overflow ranks=[0,1] size=12 detail=buffer-written
! error: free-in-flight ranks=[0,1] size=16
! error: use-after-free ranks=[0,1] size=20
program halo
  use mpi
  implicit none
  integer :: rank, ierror
  integer :: request
  integer :: news(4) = 1, most(4)
  integer, allocatable, asynchronous :: cells(:)
  integer, pointer, contiguous :: owner(:), alias(:)
  double precision, allocatable :: sums(:)

  call MPI_Init(ierror)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, ierror)
  allocate(cells(10 - rank), source=0)
  call MPI_Bcast(cells, 9, MPI_INTEGER, 0, MPI_COMM_WORLD, ierror)
  call MPI_Bcast(cells, 10, MPI_INTEGER, 0, MPI_COMM_WORLD, ierror)  ! @call
  deallocate(cells)

  allocate(sums(9), source=0d0)
  call MPI_Allreduce(MPI_IN_PLACE, sums, 9, MPI_DOUBLE_PRECISION, MPI_SUM, MPI_COMM_WORLD, ierror)
  call MPI_Allreduce(MPI_IN_PLACE, sums, 10, MPI_DOUBLE_PRECISION, MPI_MAX, MPI_COMM_WORLD, ierror)  ! @call
  deallocate(sums)

  allocate(cells(3))
  call MPI_Irecv(cells, 4, MPI_INTEGER, 1 - rank, 0, MPI_COMM_WORLD, request, ierror)  ! @call
  call MPI_Send(news, 4, MPI_INTEGER, 1 - rank, 0, MPI_COMM_WORLD, ierror)
  call MPI_Wait(request, MPI_STATUS_IGNORE, ierror)
  deallocate(cells)

  allocate(cells(4))
  call MPI_Irecv(cells, 4, MPI_INTEGER, 1 - rank, 0, MPI_COMM_WORLD, request, ierror)  ! @call
  deallocate(cells)  ! @bad-free
  call MPI_Send(news, 4, MPI_INTEGER, 1 - rank, 0, MPI_COMM_WORLD, ierror)
  call MPI_Wait(request, MPI_STATUS_IGNORE, ierror)

  allocate(owner(5), source=0)
  alias => owner
  deallocate(owner)  ! @free
  call MPI_Allreduce(alias, most, 4, MPI_INTEGER, MPI_MAX, MPI_COMM_WORLD, ierror)  ! @call
  call MPI_Finalize(ierror)
end program

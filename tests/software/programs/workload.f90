! Allocatable components, assignment that reallocates, array temporaries and formatted output, in parallel.
program workload
  implicit none
  type :: cell
    integer, allocatable :: values(:)
    character(:), allocatable :: label
  end type
  type(cell), allocatable :: cells(:), copies(:)
  class(*), allocatable :: anything
  character(20) :: text
  integer :: index, step, total, unit

  allocate (cells(2000))
  total = 0
  !$omp parallel do schedule(dynamic) private(text, step) reduction(+:total)
  do index = 1, size(cells)
    cells(index)%values = [index]
    do step = 1, 30
      cells(index)%values = [cells(index)%values, step]
    end do
    write (text, '(i0)') sum(pack(cells(index)%values, mod(cells(index)%values, 2) == 0))
    cells(index)%label = trim(text)
    total = total + len(cells(index)%label)
  end do
  copies = cells
  call move_alloc(copies, cells)
  allocate (anything, source=cells(7))
  open (newunit=unit, status='scratch')
  write (unit, *) matmul(reshape(cells(9)%values, [5, 5]), reshape(cells(8)%values, [5, 5]))
  rewind (unit)
  read (unit, *) step
  print *, total, step
end program

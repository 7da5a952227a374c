! flags: -fopenmp
program sums
  implicit none
  real(8), allocatable :: values(:)
  character(:), allocatable :: text
  real(8) :: total = 0
  integer :: i, j
  !$omp parallel do private(values) reduction(+:total) num_threads(3)
  do i = 1, 500
    values = [(real(j, 8), j = 1, i)]
    values = [values, values]
    total = total + sum(values)
  end do
  text = 'total'
  text = text // ':'
  print *, text, total
end program

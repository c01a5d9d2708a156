! gfortran 12 gives no line to a call of MPI whose arguments are all variables.
program variables_only
  use mpi
  implicit none
  integer, save :: u(8), v(8), sums(8)
  integer :: i, n, item, plus, group, error
  call MPI_Init(error)
  n = 8
  item = MPI_INTEGER
  plus = MPI_SUM
  group = MPI_COMM_WORLD
  v = 1
!DVM$ REGION
!DVM$ PARALLEL (i)
  do i = 1, 8
    u(i) = i
  end do
!DVM$ END REGION
  call MPI_Allreduce(v, sums, n, item, plus, group, error)
  ! expect: missing-get-actual u (1:8)
  call MPI_Allreduce(u, sums, n, item, plus, group, error)
  print *, sums(8)
  call MPI_Finalize(error)
end

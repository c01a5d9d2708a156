! All three Fortran bindings of MPI are given device addresses, of whole arrays, sections and elements.
! flags: -fopenacc
! ranks: 1 2
subroutine with_header(n, a, next, previous)
  implicit none
  include 'mpif.h'
  integer :: n, next, previous, requests(2), error
  real(8) :: a(n, 4)
  !$acc host_data use_device(a)
  call MPI_Irecv(a(:, 1), n, MPI_REAL8, previous, 0, MPI_COMM_WORLD, requests(1), error)
  call MPI_Isend(a(:, 3), n, MPI_REAL8, next, 0, MPI_COMM_WORLD, requests(2), error)
  call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE, error)
  !$acc end host_data
end subroutine

subroutine with_module(n, a, next, previous)
  use mpi
  implicit none
  integer :: n, next, previous, row, error
  real(8) :: a(n, 4)
  call MPI_Type_vector(4, 1, n, MPI_REAL8, row, error)
  call MPI_Type_commit(row, error)
  !$acc host_data use_device(a)
  call MPI_Sendrecv(a(2, 1), 1, row, next, 0, a(n, 1), 1, row, previous, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE, error)
  !$acc end host_data
  call MPI_Type_free(row, error)
end subroutine

program bindings
  use mpi_f08
  implicit none
  integer, parameter :: n = 7
  real(8) :: a(n, 4), total
  integer :: rank, processes, i, j
  type(MPI_Request) :: request
  call MPI_Init()
  call MPI_Comm_rank(MPI_COMM_WORLD, rank)
  call MPI_Comm_size(MPI_COMM_WORLD, processes)
  !$acc data copyout(a)
  !$acc parallel loop collapse(2)
  do j = 1, 4
    do i = 1, n
      a(i, j) = 100 * rank + 10 * j + i
    end do
  end do
  call with_header(n, a, mod(rank + 1, processes), mod(rank + processes - 1, processes))
  call with_module(n, a, mod(rank + 1, processes), mod(rank + processes - 1, processes))
  !$acc host_data use_device(a)
  call MPI_Iallreduce(MPI_IN_PLACE, a, 2 * n, MPI_REAL8, MPI_MAX, MPI_COMM_WORLD, request)
  !$acc end host_data
  call MPI_Wait(request, MPI_STATUS_IGNORE)
  !$acc end data
  total = sum(a * reshape([(i, i = 1, 4 * n)], shape(a)))
  if (rank == 0) print '(f12.1)', total
  call MPI_Finalize()
end program

! A DVMH library that hands MPI an array which it has not fetched.
integer function solve() bind(c)
  use mpi
  implicit none
  integer, save :: terms(8)
  integer :: sums(8), i, error
!DVM$ REGION
!DVM$ PARALLEL (i)
  do i = 1, 8
    terms(i) = i
  end do
!DVM$ END REGION
  call MPI_Allreduce(terms, sums, 8, MPI_INTEGER, MPI_SUM, MPI_COMM_SELF, error)
  solve = sums(8)
end

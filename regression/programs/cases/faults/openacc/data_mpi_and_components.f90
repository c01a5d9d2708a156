! MPI changes only the device's copy, a component is not mapped, and the host touches an array with a queued copy.
! flags: -fopenacc
! ranks: 2
program data_mpi_and_components
  use mpi
  implicit none
  type :: grid
    real(8), allocatable :: u(:)
  end type
  type(grid) :: g
  real(8) :: a(8), s
  real(8), allocatable :: h(:)
  integer :: i, e, rank
  call mpi_init(e)
  call mpi_comm_rank(mpi_comm_world, rank, e)
  a = 0
  !$acc data copyin(a)
  !$acc parallel loop
  do i = 1, 8
    a(i) = i
  end do
  !$acc host_data use_device(a)
  call mpi_allreduce(mpi_in_place, a, 8, mpi_real8, mpi_sum, mpi_comm_world, e)
  !$acc end host_data
  ! expect: missing-update-self a
  s = sum(a)
  !$acc end data
  if (rank == 0) print *, s
  allocate(g%u(8)); g%u = 1
  !$acc data copy(g)
  ! expect: not-present g%u
  !$acc parallel loop
  do i = 1, 8
    g%u(i) = i
  end do
  !$acc end data
  if (rank == 0) print *, sum(g%u)
  allocate(h(8)); h = 1
  !$acc enter data copyin(h) async(1)
  ! expect: missing-wait h
  h(3) = 1
  !$acc wait
  !$acc exit data copyout(h) async(1)
  ! expect: missing-wait h
  deallocate(h)
  !$acc wait
  call mpi_finalize(e)
end program

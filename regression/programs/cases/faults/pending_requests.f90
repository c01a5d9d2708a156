! Regions, a loop on the CPU and a get_actual touch the buffers of MPI requests that have not been completed.
! ranks: 2
! fix: none
program pending_requests
  use mpi
  implicit none
  integer, parameter :: n = 16
  real(8) :: a(n, 2), b(n), c(n), d(n), e(n), spare(n)
  integer :: other, request, error, i

  call mpi_init(error)
  call mpi_comm_rank(mpi_comm_world, other, error)
  other = 1 - other
  a = 1; b = 2; c = 3; d = 4; e = 5; spare = 6

  call mpi_isend(a(1, 2), n, mpi_real8, other, 0, mpi_comm_world, request, error)
! expect: missing-wait a (1:16,2)
!dvm$ region
!dvm$ parallel (i)
  do i = 1, n
    a(i, 1) = i
    a(i, 2) = i
  end do
!dvm$ end region
  call receive_and_wait

  call mpi_recv_init(b, n, mpi_real8, other, 0, mpi_comm_world, request, error)
  call mpi_start(request, error)
! expect: missing-wait b (3)
!dvm$ region
!dvm$ parallel (i)
  do i = 1, n
    c(i) = b(3)
    d(i) = i
  end do
!dvm$ end region
  call send_and_wait
  call mpi_request_free(request, error)

  call mpi_irecv(d, 4, mpi_real8, other, 0, mpi_comm_world, request, error)
! expect: missing-wait d (1:4)
!dvm$ get_actual(d)
  call mpi_send(spare, 4, mpi_real8, other, 0, mpi_comm_world, error)
  call mpi_wait(request, mpi_status_ignore, error)

  call mpi_isend(e, n, mpi_real8, other, 0, mpi_comm_world, request, error)
! expect: missing-wait e
!dvm$ region targets(host)
!dvm$ parallel (i)
  do i = 1, n
    e(i) = i
  end do
!dvm$ end region
  call receive_and_wait
  if (other == 1) print *, e(5)
  call mpi_finalize(error)
contains
  subroutine receive_and_wait
    call mpi_recv(spare, n, mpi_real8, other, 0, mpi_comm_world, mpi_status_ignore, error)
    call mpi_wait(request, mpi_status_ignore, error)
  end subroutine

  subroutine send_and_wait
    call mpi_send(spare, n, mpi_real8, other, 0, mpi_comm_world, error)
    call mpi_wait(request, mpi_status_ignore, error)
  end subroutine
end program

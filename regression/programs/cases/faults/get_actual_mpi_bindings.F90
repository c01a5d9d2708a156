! Short messages, lists of counts, packing, persistent collectives and windows in Fortran. test_mpi.py builds this with
! the other two bindings.
! ranks: 2
#if defined(WITH_HEADER) || defined(WITH_MODULE)
#define HANDLE(kind) integer
#else
#define HANDLE(kind) type(kind)
#endif
program bindings
#if defined(WITH_MODULE)
  use mpi
  use mpi_ext
#elif !defined(WITH_HEADER)
  use mpi_f08
  use mpi_f08_ext
#endif
  implicit none
#if defined(WITH_HEADER)
  include 'mpif.h'
#endif
  integer, parameter :: n = 8
  integer, dimension(n), save :: short, cancelled, counts, indices, packed, repeated, shown, operand, overwritten
  integer, save :: got(n, 7), three(3) = [1, 2, 3], zeros(1) = 0
  integer :: i, rank, position, error
  integer(MPI_ADDRESS_KIND) :: bytes, place
  HANDLE(MPI_Request) :: request, persistent(1)
  HANDLE(MPI_Datatype) :: picked
  HANDLE(MPI_Win) :: window

  call MPI_Init(error)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
  bytes = 4 * n
  call MPI_Win_create(shown, bytes, 4, MPI_INFO_NULL, MPI_COMM_WORLD, window, error)
  call MPIX_Allreduce_init(repeated, got(:, 1), 2, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, MPI_INFO_NULL, persistent(1), error)
!DVM$ REGION
!DVM$ PARALLEL (i)
  do i = 1, n
    short(i) = i
    cancelled(i) = i
    counts(i) = 2
    indices(i) = i
    packed(i) = i
    repeated(i) = i
    shown(i) = i + rank
    operand(i) = i
    overwritten(i) = i
  end do
!DVM$ END REGION
  ! expect: missing-get-actual repeated (1:2)
  call MPI_Startall(1, persistent, error)
  call MPI_Wait(persistent(1), MPI_STATUS_IGNORE, error)

  call MPI_Sendrecv(three, 3, MPI_INTEGER, 0, 0, short, n, MPI_INTEGER, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE, error)
  ! expect: missing-get-actual short (4:8)
  call MPI_Allreduce(short, got(:, 2), n, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, error)

  call MPI_Irecv(cancelled, n, MPI_INTEGER, 0, 5, MPI_COMM_SELF, request, error)
  call MPI_Cancel(request, error)
  call MPI_Wait(request, MPI_STATUS_IGNORE, error)
  ! expect: missing-get-actual cancelled (1:8)
  call MPI_Allreduce(cancelled, got(:, 3), n, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, error)

  ! expect: missing-get-actual counts (1)
  call MPI_Gatherv(three, 2, MPI_INTEGER, got(:, 4), counts, zeros, MPI_INTEGER, 0, MPI_COMM_SELF, error)
  ! expect: missing-get-actual indices (1:3)
  call MPI_Type_create_indexed_block(3, 1, indices, MPI_INTEGER, picked, error)
  position = 4
  ! expect: missing-get-actual packed (2:4)
  call MPI_Unpack(packed, 4 * n, position, got(:, 5), 3, MPI_INTEGER, MPI_COMM_SELF, error)

  position = 0
  call MPI_Pack(three, 3, MPI_INTEGER, overwritten, 4 * n, position, MPI_COMM_SELF, error)
  call MPI_Bcast(overwritten, position, MPI_PACKED, 0, MPI_COMM_WORLD, error)

  place = 5
  call MPI_Win_fence(0, window, error)
  ! expect: missing-get-actual shown (6:7)
  call MPI_Get(got(:, 6), 2, MPI_INTEGER, 1 - rank, place, 2, MPI_INTEGER, window, error)
  call MPI_Fetch_and_op(operand, got(:, 7), MPI_INTEGER, 1 - rank, place, MPI_NO_OP, window, error)
  call MPI_Win_fence(0, window, error)
  call MPI_Win_free(window, error)
  if (rank == 0) print *, got(1, :), got(n, :)
  call MPI_Finalize(error)
end

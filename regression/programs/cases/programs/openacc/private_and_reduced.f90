! Reductions of every kind, private arrays whose size is known only at run time, members with subscripts, and atomics.
! GCC 12 refuses some of its directives, so it gets the flag that the serial build does not share.
! flags: -acc
module columns
  implicit none
  type field
    real(8), allocatable :: u(:,:)
  end type
  type tile
    type(field) :: state
  end type
  type mesh
    type(tile), allocatable :: tiles(:)
  end type
contains
  subroutine smooth(n, column, hits)
    !$acc routine vector
    integer, intent(in) :: n
    real(8), intent(inout) :: column(n)
    integer, intent(inout) :: hits
    real(8) :: copy(n), total
    integer :: i

    total = 0
    !$acc loop vector reduction(+:total)
    do i = 1, n
      copy(i) = column(i)
      total = total + column(i)
    end do
    !$acc loop vector
    do i = 2, n - 1
      column(i) = (copy(i - 1) + copy(i + 1)) / 2 + total / n
      !$acc atomic
      hits = hits + 1
    end do
  end subroutine

  subroutine sweep(n, m, a, weights, scratch)
    integer, intent(in) :: n, m
    real(8), intent(inout) :: a(n, m), scratch(:)
    real(8), intent(in) :: weights(n)
    real(8) :: automatic(0:n), base(n)
    real(8), allocatable :: held(:)
    integer :: i, j

    allocate(held(n))
    base = weights
    !$acc parallel loop gang private(automatic, held, scratch) firstprivate(base)
    do j = 1, m
      automatic(0) = j
      !$acc loop vector
      do i = 1, n
        automatic(i) = a(i, j) * base(i)
      end do
      held = a(:, j)
      scratch(:n) = held(n:1:-1)
      !$acc loop vector
      do i = 1, n
        a(i, j) = automatic(i - 1) + scratch(i)
      end do
    end do
  end subroutine
end module

program private_and_reduced
  use columns
  implicit none
  integer, parameter :: n = 11, m = 6
  type(mesh) :: chunk
  real(8) :: a(n, m), weights(n), scratch(n), bins(0:3), most, least, grown, total
  complex(8) :: turn
  integer :: i, j, t, common_bits, any_bits, odd_bits, hits(1), next(1), slot, taken(n), seen
  logical :: every, some, same, odd

  a = reshape([(mod(5 * i, 19) / 8d0, i = 1, n * m)], [n, m])
  weights = [(1 + i / 16d0, i = 1, n)]
  call sweep(n, m, a, weights, scratch)
  hits = 0
  !$acc parallel loop gang
  do j = 1, m
    call smooth(n, a(:, j), hits(1))
  end do

  bins = 1; most = 0; least = 99; grown = 1; turn = 1
  common_bits = -1; any_bits = 64; odd_bits = 5
  every = .true.; some = .false.; same = .true.; odd = .false.
  !$acc parallel loop collapse(2) reduction(+:bins, turn) reduction(max:most) reduction(min:least) &
  !$acc reduction(*:grown) reduction(iand:common_bits) reduction(ior:any_bits) reduction(ieor:odd_bits) &
  !$acc reduction(.and.:every) reduction(.or.:some) reduction(.eqv.:same) reduction(.neqv.:odd)
  do j = 1, m
    do i = 1, n
      bins(mod(i + j, 4)) = bins(mod(i + j, 4)) + a(i, j)
      turn = turn + cmplx(a(i, j), j, 8)
      most = max(most, a(i, j))
      least = min(least, a(i, j))
      grown = grown * (1 + a(i, j) / 512)
      common_bits = iand(common_bits, 2 * i + 1)
      any_bits = ior(any_bits, i * j)
      odd_bits = ieor(odd_bits, i + j)
      every = every .and. i < n
      some = some .or. i == j
      same = same .eqv. i > j
      odd = odd .neqv. i > 2 * j
    end do
  end do
  print '(4es18.9)', bins, turn, most, least, grown
  print *, hits, common_bits, any_bits, odd_bits, every, some, same, odd

  allocate(chunk%tiles(2))
  total = 0
  do t = 1, 2
    chunk%tiles(t)%state%u = t * a
    !$acc kernels copy(chunk%tiles(t)%state%u)
    do j = 1, m
      do i = 1, n
        chunk%tiles(t)%state%u(i, j) = chunk%tiles(t)%state%u(i, j) + i
      end do
    end do
    total = total + sum(chunk%tiles(t)%state%u)
    !$acc end kernels
  end do

  next = 0
  taken = 0
  !$acc parallel loop private(slot, seen)
  do i = 1, n
    !$acc atomic capture
    next(1) = next(1) + 1
    slot = next(1)
    !$acc end atomic
    !$acc atomic write
    taken(slot) = 1
    !$acc atomic read
    seen = hits(1)
    !$acc end atomic
    weights(i) = seen
  end do
  print '(2es18.9, 2i4)', total, sum(weights), next, sum(taken)
end program

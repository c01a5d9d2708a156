! Compute constructs in functions and type-bound procedures, private structures and pointers, and FORALL.
! GCC 12 refuses some of its directives, so it gets the flag that the serial build does not share.
! flags: -acc
module boxes
  implicit none
  type point
    real(8) :: x, y(3)
  end type
  type box
    integer :: n
    real(8), allocatable :: v(:)
  contains
    procedure :: scale_it
  end type
  integer :: row
  real(8) :: halved, halves
contains
  real(8) function total(a)
    real(8), intent(in) :: a(:,:)
    integer :: i, j

    total = 1
    !$acc parallel loop collapse(2) reduction(+:total)
    do j = 1, size(a, 2); do i = 1, size(a, 1); total = total + a(i, j); end do; end do
  end function

  real(8) function last_doubled(a, n)
    integer :: n, i
    real(8) :: a(n)

    !$acc kernels
    do i = 1, n
      last_doubled = 2 * a(i)
      a(i) = last_doubled + 1
    end do
    !$acc end kernels
  end function

  subroutine scale_it(self, factor, extra)
    class(box), intent(inout) :: self
    real(8), intent(in) :: factor
    real(8), intent(in), optional :: extra(:)

    !$acc kernels if(present(extra))
    self%v = self%v * factor
    if (present(extra)) self%v(:) = self%v(:) + extra(1:self%n)
    self%v(1:self%n:2) = -self%v(1:self%n:2) / maxval(self%v)
    self%v(5:4) = sum(self%v(3:2))
    !$acc end kernels
  end subroutine

  subroutine add_ramp(a, n)
    !$acc routine gang
    integer, value :: n
    real(8) :: a(n)
    integer :: i

    !$acc loop gang vector
    do i = 1, n
      a(i) = a(i) + i
    end do
  end subroutine
end module

program procedures
  use boxes
  implicit none
  integer, parameter :: n = 20
  real(8), target :: a(n, n)
  real(8) :: b(n, n), v(n), s, x, sums(2)
  real(8), allocatable :: work(:)
  real(8), pointer :: column(:)
  type(point) :: q, points(n)
  type(box) :: held
  integer :: i, j, k, stride
  integer(8) :: wide

  a = reshape([(mod(7 * i, 13) / 4d0, i = 1, n * n)], [n, n])
  b = 0
  v = a(:, 3)
  work = a(:, 4)
  s = total(a(1:n:2, :))
  x = last_doubled(v, n)
  held = box(n, v)
  call held%scale_it(2d0)
  call held%scale_it(0.5d0, a(:, 2))
  print '(3es18.9)', s, x, sum(held%v)

  stride = -3
  points = point(0, 0)
  !$acc parallel loop private(q)
  do wide = n, 1, stride
    q%x = scaled(int(wide))
    q%y = [1d0, 2d0, q%x]
    points(wide) = q
  end do
  !$acc parallel loop gang private(column) firstprivate(work)
  do j = 1, n
    column => a(:, j)
    work(1) = j
    !$acc loop vector
    do i = 1, n
      column(i) = column(i) + work(i)
    end do
  end do
  !$acc parallel
  call add_ramp(v, n)
  !$acc end parallel
  associate (scratch => work)
    !$acc parallel loop private(scratch)
    do j = 1, n
      scratch = a(j, :)
      b(:, j) = scratch(n:1:-1)
    end do
  end associate
  !$acc parallel loop collapse(2)
  do concurrent (j = 1:n, i = 2:n)
    b(i, j) = b(i, j) + i
  end do
  halves = 0
  !$acc parallel loop private(halved) reduction(+:halves)
  do row = 1, n
    halved = v(row)
    do k = 1, 100
      if (halved < 1) exit
      halved = halved / 2
    end do
    halves = halves + halved + k
  end do
  print '(4es18.9)', sum(points%x), sum(a), sum(b), halves

  !$acc kernels
  forall (i = 2:n) v(i) = v(i - 1)
  forall (i = 1:n) a(i, 1) = a(i, n)
  forall (i = 1:n, v(i) > 12)
    b(i, 2) = v(i)
    v(i) = b(n + 1 - i, 2)
  end forall
  !$acc end kernels
  sums = 0
  !$acc parallel loop
  do i = 1, n
    !$acc atomic
    sums(1) = sums(1) - v(i) - 1
    !$acc atomic
    sums(2) = 2 * v(i) + sums(2) + i
  end do
  print '(4es18.9)', sum(a), sum(v), sums

contains

  real(8) function scaled(k)
    !$acc routine seq
    integer, intent(in) :: k
    scaled = v(k) * s
  end function
end program

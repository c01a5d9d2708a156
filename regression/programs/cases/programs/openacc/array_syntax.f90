! Array statements in compute constructs: sections, masks, overlaps, reductions, FORALL and DO CONCURRENT.
! flags: -fopenacc
program array_syntax
  implicit none
  integer, parameter :: n = 14, m = 9
  real(8), allocatable :: a(:,:), b(:,:), c(:,:), row(:)
  real(8), target :: ring(n)
  real(8), pointer :: ahead(:), behind(:)
  real(8) :: mean, spread_of_a, lowest, inner, count(m)
  complex(8) :: z(n), turn
  integer :: order(n), lo(2), hi(2), i, j, wet, bits
  logical :: some, every, edge

  allocate(a(0:n - 1, m), b(n, m), c(n, m), row(m))
  a = reshape([(mod(7 * i, 23) / 16d0 - 0.25d0, i = 1, n * m)], [n, m])
  ring = [(i / 4d0, i = 1, n)]
  order = [(mod(5 * i, n) + 1, i = 1, n)]
  z = cmplx(ring, 1 - ring, 8)
  ahead => ring(2:)
  behind => ring(:n - 1)
  lo = [2, 3]
  hi = [n - 1, m - 1]
  edge = .true.

  !$acc data copy(a, ring) copyout(b, c, row)
  !$acc kernels
  b = 2 * a
  c(:,:) = 0; row = sum(a, dim=1)
  c(lo(1):hi(1), lo(2):hi(2)) = a(lo(1):hi(1), lo(2):hi(2)) + 1
  c(:size(c, 1) / 2, 1) = -1
  b(order, 2) = ring
  if (edge) b(1, :) = b(n, :) + row
  if (.not. edge) b(:, 1) = maxval(a)
  where (a < 0)
    a = -a
    c = c + a
  elsewhere (a > 0.75d0)
    a = a - 1
  elsewhere
    c = 3
  end where
  count(:) = row
  !$acc end kernels
  !$acc update self(a, b)
  print '(4es18.9)', sum(a * b), sum(count)

  ! Each of these reads elements that it also writes.
  !$acc kernels
  b(2:n, :) = b(1:n - 1, :)
  c = c / c(3, 3)
  row(:) = row(m:1:-1) + cshift(row, 2)
  ahead = ahead + behind
  a(:, 1) = a(2, 1)
  !$acc end kernels

  !$acc kernels
  mean = sum(a) / size(a)
  spread_of_a = sqrt(sum((a - sum(a) / size(a))**2))
  lowest = minval(b(2:n:3, :), mask=c(2:n:3, :) > 0) + product(1 + row / 64)
  inner = dot_product(ring, b(:, 4))
  turn = dot_product(z, z(n:1:-1))
  some = any(a > 0.7d0) .and. .not. all(b > 0)
  every = all(order > 0)
  bits = iany(order) + iparity(order)
  where (c > maxval(c) / 2) c = 0
  !$acc end kernels

  !$acc parallel
  row(:) = row(:) + 1
  !$acc end parallel

  !$acc kernels
  forall (i = 1:n, j = 1:m:2, i /= j) c(i, j) = c(i, j) + i - j
  do concurrent (j = m:1:-1)
    do concurrent (i = 1:n, b(i, j) > 0)
      b(i, j) = sqrt(b(i, j))
    end do
  end do
  !$acc end kernels
  !$acc end data

  call tally(a, wet)
  print '(4es18.9)', sum(a**2), sum(b * c), sum(row * [(i, i = 1, m)]), sum(ring), mean, spread_of_a, lowest, inner, turn
  print *, some, every, bits, wet

contains

  subroutine tally(field, positive)
    real(8), intent(in) :: field(:,:)
    integer, intent(out) :: positive
    intrinsic :: count

    !$acc kernels
    positive = count(field > 0)
    !$acc end kernels
  end subroutine
end program

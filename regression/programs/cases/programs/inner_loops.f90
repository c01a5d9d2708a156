! Inner loops and reductions of rows that a device gives to lanes. All terms are small integers.
program inner_loops
  implicit none
  integer, parameter :: n = 29, m = 67
  real :: a(m, n), x(m), y(n), z(n)
  integer :: start(n + 1), column(m * n), i, j

  start(1) = 1
  do i = 1, n
    start(i + 1) = start(i) + mod(11 * i, 50)
    do j = 1, m
      a(j, i) = mod(5 * i + j * j, 7) - 3
      x(j) = mod(j, 4) - 1
      column(j + m * (i - 1)) = mod(i + 3 * j, m) + 1
    end do
  end do
  call dense(a, x, y, z)
  print *, nint(sum(y * x(1:n))), nint(sum(z * x(1:n)))
  call sparse(a, y)
  print *, nint(sum(y * x(1:n)))

contains

  subroutine dense(a, x, y, z)
    real :: a(:, :), x(:), y(:), z(:), s
    integer :: i, j
    !DVM$ REGION
    !DVM$ PARALLEL (i), PRIVATE(j, s)
    do i = 1, n
      s = 1
      do j = 1, size(a, 1)
        if (x(j) < 0) cycle
        s = s + a(j, i) * x(j)
      end do
      y(i) = s
    end do
    !DVM$ PARALLEL (i)
    do i = 1, n
      z(i) = sum(a(:, i)) + 3 * dot_product(a(:, i), x) + 5 * maxval(abs(a(i:, i))) + count(a(:, i) > 0)
      if (minval(a(:, i), mask=x > 2) == huge(s)) z(i) = z(i) + 1000
    end do
    !DVM$ END REGION
    !DVM$ GET_ACTUAL(y, z)
  end subroutine

  subroutine sparse(value, y)
    real :: value(m * n), y(n)
    integer :: i, k
    !DVM$ REGION
    !DVM$ PARALLEL (i), PRIVATE(k)
    do i = 1, n
      do k = start(i), start(i + 1) - 1
        y(i) = y(i) + value(k) * x(column(k))
      end do
    end do
    !DVM$ END REGION
    !DVM$ GET_ACTUAL(y)
  end subroutine
end program

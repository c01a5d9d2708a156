! The shapes of loops.c in Fortran. shapes.py keeps either DVMH's directives or OpenACC's.
module loops
  implicit none
  integer, parameter :: row_length = 27, bins = 1024, levels = 96, block_count = 64

  type vector
    real(8), allocatable :: u(:)
  end type

  interface
    integer function again() bind(C)
    end function
  end interface

contains

  subroutine triad(n, a, b, unused, out) bind(C)
    integer, value :: n
    real(8) :: a(n), b(n), out(n)
    integer :: unused(*), i
!$acc data copyin(a, b) copyout(out)
    do while (again() /= 0)
!DVM$ REGION IN(a, b), OUT(out)
!DVM$ PARALLEL (i)
!$acc parallel loop
      do i = 1, n
        out(i) = a(i) + 3 * b(i)
      end do
!DVM$ END REGION
    end do
!$acc end data
!DVM$ GET_ACTUAL(out)
  end subroutine

  subroutine matrix_vector(n, a, x, unused, y) bind(C)
    integer, value :: n
    real(8) :: a(n, n), x(n), y(n), total
    integer :: unused(*), i, j
!$acc data copyin(a, x) copyout(y)
    do while (again() /= 0)
!DVM$ REGION IN(a, x), OUT(y)
!DVM$ PARALLEL (i), PRIVATE(j, total)
!$acc parallel loop
      do i = 1, n
        total = 0
!$acc loop reduction(+:total)
        do j = 1, n
          total = total + a(j, i) * x(j)
        end do
        y(i) = total
      end do
!DVM$ END REGION
    end do
!$acc end data
!DVM$ GET_ACTUAL(y)
  end subroutine

  subroutine sparse(n, values, x, indices, y) bind(C)
    integer, value :: n
    real(8) :: values(*), x(*), y(*)
    integer :: indices(*)
    call compressed_rows(n, indices, indices(n + 2), values, x, y)
  end subroutine

  subroutine compressed_rows(n, start, column, values, x, y)
    integer :: n, start(n + 1), column(0:row_length * n - 1), i, k
    real(8) :: values(0:row_length * n - 1), x(0:n - 1), y(n), total
!$acc data copyin(start, column, values, x) copyout(y)
    do while (again() /= 0)
!DVM$ REGION OUT(y)
!DVM$ PARALLEL (i), PRIVATE(k, total)
!$acc parallel loop
      do i = 1, n
        total = 0
!$acc loop reduction(+:total)
        do k = start(i), start(i + 1) - 1
          total = total + values(k) * x(column(k))
        end do
        y(i) = total
      end do
!DVM$ END REGION
    end do
!$acc end data
!DVM$ GET_ACTUAL(y)
  end subroutine

  ! C's product of two matrices is Fortran's product of the same two in the other order.
  subroutine matrix_product(n, b, a, unused, c) bind(C)
    integer, value :: n
    real(8) :: a(n, n), b(n, n), c(n, n), total
    integer :: unused(*), i, j, k
!$acc data copyin(a, b) copyout(c)
    do while (again() /= 0)
!DVM$ REGION IN(a, b), OUT(c)
!DVM$ PARALLEL (j, i), PRIVATE(k, total)
!$acc parallel loop collapse(2)
      do j = 1, n
        do i = 1, n
          total = 0
          do k = 1, n
            total = total + a(i, k) * b(k, j)
          end do
          c(i, j) = total
        end do
      end do
!DVM$ END REGION
    end do
!$acc end data
!DVM$ GET_ACTUAL(c)
  end subroutine

  subroutine transposition(n, a, unused, unused_too, b) bind(C)
    integer, value :: n
    real(8) :: a(n, n), b(n, n), unused(*)
    integer :: unused_too(*), i, j
!$acc data copyin(a) copyout(b)
    do while (again() /= 0)
!DVM$ REGION IN(a), OUT(b)
!DVM$ PARALLEL (j, i)
!$acc parallel loop collapse(2)
      do j = 1, n
        do i = 1, n
          b(j, i) = a(i, j)
        end do
      end do
!DVM$ END REGION
    end do
!$acc end data
!DVM$ GET_ACTUAL(b)
  end subroutine

  subroutine histogram(n, unused, unused_too, key, out) bind(C)
    integer, value :: n
    real(8) :: unused(*), unused_too(*), out(bins)
    integer :: key(n), counts(0:bins - 1), i
    counts = 0
!$acc data copyin(key)
    do while (again() /= 0)
!DVM$ REGION
!DVM$ PARALLEL (i), REDUCTION(SUM(counts))
!$acc parallel loop reduction(+:counts)
      do i = 1, n
        counts(key(i)) = counts(key(i)) + 1
      end do
!DVM$ END REGION
    end do
!$acc end data
!DVM$ GET_ACTUAL(counts)
    out = counts
  end subroutine

  subroutine all_pairs(n, body, unused, unused_too, force) bind(C)
    integer, value :: n
    real(8) :: body(4, n), force(3, n), unused(*), fx, fy, fz, dx, dy, dz, inverse, pull
    integer :: unused_too(*), i, j
!$acc data copyin(body) copyout(force)
    do while (again() /= 0)
!DVM$ REGION IN(body), OUT(force)
!DVM$ PARALLEL (i), PRIVATE(j, fx, fy, fz, dx, dy, dz, inverse, pull)
!$acc parallel loop
      do i = 1, n
        fx = 0
        fy = 0
        fz = 0
        do j = 1, n
          dx = body(1, j) - body(1, i)
          dy = body(2, j) - body(2, i)
          dz = body(3, j) - body(3, i)
          inverse = 1 / sqrt(dx * dx + dy * dy + dz * dz + 0.01d0)
          pull = body(4, j) * inverse * inverse * inverse
          fx = fx + dx * pull
          fy = fy + dy * pull
          fz = fz + dz * pull
        end do
        force(1, i) = fx
        force(2, i) = fy
        force(3, i) = fz
      end do
!DVM$ END REGION
    end do
!$acc end data
!DVM$ GET_ACTUAL(force)
  end subroutine

  subroutine columns(n, diagonal, side, unused, x) bind(C)
    integer, value :: n
    real(8) :: diagonal(n, levels), side(n, levels), x(n, levels), c(levels), d(levels), above
    integer :: unused(*), i, k
!$acc data copyin(diagonal, side) copyout(x)
    do while (again() /= 0)
!DVM$ REGION IN(diagonal, side), OUT(x)
!DVM$ PARALLEL (i), PRIVATE(k, c, d, above)
!$acc parallel loop private(c, d)
      do i = 1, n
        c(1) = 1 / (3 + diagonal(i, 1))
        d(1) = side(i, 1) * c(1)
        do k = 2, levels
          c(k) = 1 / (3 + diagonal(i, k) - c(k - 1))
          d(k) = (side(i, k) + d(k - 1)) * c(k)
        end do
        above = 0
        do k = levels, 1, -1
          above = d(k) + c(k) * above
          x(i, k) = above
        end do
      end do
!DVM$ END REGION
    end do
!$acc end data
!DVM$ GET_ACTUAL(x)
  end subroutine

  subroutine rows(n, in, unused, unused_too, out) bind(C)
    integer, value :: n
    real(8) :: in(n, n), out(n, n), unused(*)
    integer :: unused_too(*), i, j
    type(vector), allocatable :: a(:), b(:)
    allocate (a(n), b(n))
!$acc enter data copyin(a, b)
    do i = 1, n
      a(i)%u = in(:, i)
      b(i)%u = out(:, i)
!$acc enter data copyin(a(i)%u, b(i)%u)
    end do
    do while (again() /= 0)
!DVM$ REGION RESIDENT(a, b)
!DVM$ PARALLEL (i, j)
!$acc parallel loop collapse(2) present(a, b)
      do i = 2, n - 1
        do j = 2, n - 1
          b(i)%u(j) = (a(i - 1)%u(j) + a(i + 1)%u(j) + a(i)%u(j - 1) + a(i)%u(j + 1) + a(i)%u(j)) * 0.2d0
        end do
      end do
!DVM$ END REGION
    end do
!DVM$ GET_ACTUAL(b)
    do i = 1, n
!$acc exit data delete(a(i)%u) copyout(b(i)%u)
      out(:, i) = b(i)%u
    end do
!$acc exit data delete(a, b)
  end subroutine

  subroutine blocks(n, in, unused, unused_too, out) bind(C)
    integer, value :: n
    real(8) :: in(n, block_count), out(n, block_count), unused(*)
    integer :: unused_too(*), i, k
    type(vector), allocatable :: part(:)
    allocate (part(block_count))
!$acc enter data copyin(part)
    do k = 1, block_count
      part(k)%u = in(:, k)
!$acc enter data copyin(part(k)%u)
    end do
    do while (again() /= 0)
!DVM$ REGION RESIDENT(part)
!DVM$ PARALLEL (k, i)
!$acc parallel loop collapse(2) present(part)
      do k = 1, block_count
        do i = 1, n
          part(k)%u(i) = 0.99d0 * part(k)%u(i) + 0.01d0
        end do
      end do
!DVM$ END REGION
    end do
!DVM$ GET_ACTUAL(part)
    do k = 1, block_count
!$acc exit data copyout(part(k)%u)
      out(:, k) = part(k)%u
    end do
!$acc exit data delete(part)
  end subroutine

end module

! The kernels of stream.c, in Fortran.
module stream_kernels
  use iso_c_binding
  implicit none
contains
  subroutine stream_copy(n, a, c) bind(c)
    integer(c_int), value :: n
    real(c_double) :: a(n), c(n)
    integer :: i
    !$acc parallel loop present(a, c)
    do i = 1, n
      c(i) = a(i)
    end do
  end subroutine

  subroutine stream_scale(n, factor, c, b) bind(c)
    integer(c_int), value :: n
    real(c_double), value :: factor
    real(c_double) :: b(n), c(n)
    integer :: i
    !$acc parallel loop present(b, c)
    do i = 1, n
      b(i) = factor * c(i)
    end do
  end subroutine

  subroutine stream_add(n, a, b, c) bind(c)
    integer(c_int), value :: n
    real(c_double) :: a(n), b(n), c(n)
    integer :: i
    !$acc parallel loop present(a, b, c)
    do i = 1, n
      c(i) = a(i) + b(i)
    end do
  end subroutine

  subroutine stream_triad(n, factor, b, c, a) bind(c)
    integer(c_int), value :: n
    real(c_double), value :: factor
    real(c_double) :: a(n), b(n), c(n)
    integer :: i
    !$acc parallel loop present(a, b, c)
    do i = 1, n
      a(i) = b(i) + factor * c(i)
    end do
  end subroutine

  function stream_dot(n, a, b) result(total) bind(c)
    integer(c_int), value :: n
    real(c_double) :: a(n), b(n), total
    integer :: i
    total = 0
    !$acc parallel loop present(a, b) reduction(+:total)
    do i = 1, n
      total = total + a(i) * b(i)
    end do
  end function
end module

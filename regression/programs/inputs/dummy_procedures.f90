! Only the parallel loop shows that `shape` and `shift` are procedures.
subroutine tabulate(a, n, shape, shift)
  implicit none
  integer :: n, i
  real(8) :: a(n), shape
!DVM$ REGION
!DVM$ PARALLEL (i)
  do i = 1, n
    a(i) = shape(i)
    if (i > 2) call shift(a(i))
  end do
!DVM$ END REGION
end subroutine

real(8) function square(i)
  square = i * i
end function

subroutine raise(x)
  real(8) :: x
  x = x + 100
end subroutine

program dummy_procedures
  real(8) :: a(4)
  real(8), external :: square
  external raise
  call tabulate(a, 4, square, raise)
!DVM$ GET_ACTUAL (a)
  print '(4(i0, :, 1x))', nint(a)
end program

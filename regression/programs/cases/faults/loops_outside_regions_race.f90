! A program with no region: its loops run on threads, and one of them prints.
! flags: -Opl
program outside
  implicit none
  integer, parameter :: n = 40
  real(8) :: u(n), v(n)
  integer :: i
!DVM$ PARALLEL (i)
  do i = 1, n
    u(i) = i
    v(i) = 1
  end do
! expect: missing-across u
!DVM$ PARALLEL (i)
  do i = 2, n
    u(i) = u(i) + u(i - 1)
  end do
! expect: missing-across v
!DVM$ PARALLEL (i)
  do i = 2, n
    v(i) = v(i) + v(i - 1)
    if (v(i) > n - 1) write (*, '(a, i0)') 'full at ', i
  end do
  print *, u(n), v(n)
end program

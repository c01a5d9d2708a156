! CONSISTENT names other elements than the loop writes, and all processes still get the serial values.
! ranks: 2
program shifted
  implicit none
  real :: u(8), v(9)
!DVM$ DISTRIBUTE u(BLOCK)
!DVM$ CONSISTENT v
  integer :: i
  v = 0
!DVM$ PARALLEL (i) ON u(i), CONSISTENT(v(i))
  do i = 1, 8
    u(i) = i
    v(i + 1) = u(i)
  end do
  print *, sum(v)
end program

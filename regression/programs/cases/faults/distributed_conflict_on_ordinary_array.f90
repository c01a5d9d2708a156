! One iteration on each process adds to the same element of an ordinary array.
! ranks: 2
program counts
  implicit none
  real :: u(10)
!DVM$ DISTRIBUTE u(BLOCK)
  integer :: hits(2), i
  hits = 0
!DVM$ REGION
! expect: dependence hits (1)
!DVM$ PARALLEL (i) ON u(i)
  do i = 1, 10
    u(i) = i
    if (mod(i, 5) == 0) hits(1) = hits(1) + 1
  end do
!DVM$ END REGION
!DVM$ GET_ACTUAL (hits)
  print *, hits(1) > 0
end program

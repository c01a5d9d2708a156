! Procedures whose mapped loops lie outside regions, on arrays that they inherit or declare.
! ranks: 1 3
integer function total(a)
  implicit none
  integer :: a(20), i, s
!DVM$ INHERIT a
  s = 0
!DVM$ PARALLEL (i) ON a(i), REDUCTION(SUM(s))
  do i = 1, 20
    s = s + a(i) * i
  end do
  total = s
end function total

integer function squares()
  implicit none
  integer :: own(20), i, s
!DVM$ DISTRIBUTE own(BLOCK)
  s = 0
!DVM$ PARALLEL (i) ON own(i), REDUCTION(SUM(s))
  do i = 1, 20
    own(i) = i * i
    s = s + own(i)
  end do
  squares = s
end function squares

program without_regions
  implicit none
  integer :: a(20), i, first, second
  integer, external :: total, squares
!DVM$ DISTRIBUTE a(BLOCK)
!DVM$ REGION
!DVM$ PARALLEL (i) ON a(i)
  do i = 1, 20
    a(i) = 3 * i
  end do
!DVM$ END REGION
!DVM$ GET_ACTUAL(a)
  first = total(a)
  second = squares()
  print *, first, second
end program without_regions

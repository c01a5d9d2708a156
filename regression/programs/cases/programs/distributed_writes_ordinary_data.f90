! Each process writes a part of ordinary variables, and all of them then have the serial values.
! ranks: 1 3 2x2
program columns
  implicit none
  integer, parameter :: n = 10
  real :: u(n, n), largest(n), shifted(n), work(n), total
!DVM$ DISTRIBUTE u(*, BLOCK)
  integer :: i, j, found
  largest = 0
  shifted = 0
  found = 0
  total = 0
!DVM$ REGION INOUT(largest), OUT(shifted, u)
!DVM$ PARALLEL (j) ON u(*, j), PRIVATE(i)
  do j = 1, n
    do i = 1, n
      u(i, j) = i + j
      largest(j) = max(largest(j), u(i, j))
    end do
    shifted(j) = j - 7
  end do
!DVM$ PARALLEL (j) ON u(*, j), REDUCTION(SUM(total))
  do j = 1, n
    total = total + largest(n + 1 - j) * shifted(j)
  end do
!DVM$ END REGION
!DVM$ GET_ACTUAL (largest, shifted, u)
  print *, largest, shifted, total
!DVM$ PARALLEL (j) ON u(*, j), PRIVATE(i)
  do j = 1, n
    do i = 1, n
      work(i) = 2 * u(i, j)
    end do
    if (work(1) == 16) found = j
  end do
  print *, found
end program

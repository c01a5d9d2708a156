! No region, a loop that prints, and a renewal that is made only before the first step.
! ranks: 1 3
program heat
  implicit none
  integer, parameter :: n = 12
  real(8) :: u(n), v(n), total
!DVM$ DISTRIBUTE u(BLOCK)
!DVM$ ALIGN v(i) WITH u(i)
  integer :: i, step
!DVM$ PARALLEL (i) ON u(i)
  do i = 1, n
    u(i) = i * i
  end do
!DVM$ PARALLEL (i) ON u(i), SHADOW_RENEW(u)
  do i = 1, n
    v(i) = u(i)
  end do
  do step = 1, 3
! expect: missing-shadow-renew u
!DVM$ PARALLEL (i) ON v(i)
    do i = 2, n - 1
      v(i) = (u(i - 1) + u(i + 1)) / 2
      if (i == 2) print *, step, i
    end do
    total = 0
!DVM$ PARALLEL (i) ON u(i), REDUCTION(SUM(total))
    do i = 1, n
      u(i) = v(i)
      total = total + u(i)
    end do
  end do
  print *, total
end program

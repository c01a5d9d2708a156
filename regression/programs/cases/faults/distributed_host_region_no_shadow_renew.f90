! A smoothing step that is kept on the CPU reads its neighbours' elements without renewing the shadows.
! ranks: 2 3
program smooth
  implicit none
  integer, parameter :: n = 30
  integer :: coarse(n), fine(n), i, total
!DVM$ DISTRIBUTE coarse(BLOCK)
!DVM$ ALIGN fine(i) WITH coarse(i)

!DVM$ REGION
!DVM$ PARALLEL (i) ON coarse(i)
  do i = 1, n
    coarse(i) = i * i
  end do
!DVM$ END REGION

  total = 0
!DVM$ REGION TARGETS(HOST)
! expect: missing-shadow-renew coarse
!DVM$ PARALLEL (i) ON fine(i), REDUCTION(SUM(total))
  do i = 2, n - 1
    fine(i) = coarse(i - 1) + coarse(i + 1)
    total = total + fine(i)
  end do
!DVM$ END REGION
  print *, total
end program smooth

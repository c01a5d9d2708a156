#include "length.inc"
program cool
  implicit none
  real(8) :: rod(LENGTH) = 0, total
  integer :: step, i
  do step = 1, 3
    ! The planted fault: no ACTUAL follows the write.
    rod(1) = step
    total = 0
!DVM$ REGION IN(rod)
!DVM$ PARALLEL (i), REDUCTION(SUM(total))
    do i = 1, LENGTH
      total = total + rod(i)
    end do
!DVM$ END REGION
    print '(i0)', nint(total)
  end do
end program

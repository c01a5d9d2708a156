! A function's own name is a reduction variable, a location, private, or only read.
! ranks: 1 3
! tolerance: 1e-10
module sizes
  implicit none
  integer, parameter :: n = 50
  real(8) :: x(n)
!DVM$ DISTRIBUTE x(BLOCK)
contains
  real(8) function dot()
    integer :: i
    dot = 1
!DVM$ REGION
!DVM$ PARALLEL (i) ON x(i), REDUCTION(SUM(dot))
    do i = 1, n
      dot = dot + x(i) * x(i)
    end do
!DVM$ END REGION
  end function

  integer function peak()
    integer :: i
    real(8) :: top
    top = -1
    peak = 0
!DVM$ REGION
!DVM$ PARALLEL (i) ON x(i), REDUCTION(MAXLOC(top, peak, 1))
    do i = 1, n
      if (x(i) > top) then
        top = x(i)
        peak = i
      end if
    end do
!DVM$ END REGION
  end function

  real(8) function rescale()
    integer :: i
!DVM$ REGION
!DVM$ PARALLEL (i) ON x(i), PRIVATE(rescale)
    do i = 1, n
      rescale = x(i) + i
      x(i) = rescale / 2
    end do
!DVM$ END REGION
    rescale = 0.25d0
    block
      integer :: k
!DVM$ REGION
!DVM$ PARALLEL (k) ON x(k)
      do k = 1, n
        x(k) = x(k) * rescale
      end do
!DVM$ END REGION
    end block
  end function
end module

real(8) function largest(v, m)
  implicit none
  integer :: m
  real(8) :: v(m)
  largest = 0
  call scan
contains
  subroutine scan
    integer :: i
!DVM$ REGION
!DVM$ PARALLEL (i), REDUCTION(MAX(largest))
    do i = 1, m
      largest = max(largest, v(i))
    end do
!DVM$ END REGION
  end subroutine
end function

program results
  use sizes
  implicit none
  integer :: i, at
  real(8) :: largest, value, factor, small(4) = [3, 9, 4, 1]
!DVM$ REGION
!DVM$ PARALLEL (i) ON x(i)
  do i = 1, n
    x(i) = mod(7 * i, 53)
  end do
!DVM$ END REGION
  at = peak()
  factor = rescale()
  value = dot()
  print '(i4, 2es21.13)', at, factor, value
  value = largest(small, 4)
  print '(es21.13)', value
end program

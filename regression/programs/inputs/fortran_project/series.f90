program series
  use terms
  use weights
  implicit none
  real(wp), external :: square
  real(wp) :: total
  integer :: i

  call set_weights()
  shift = 1
  total = 0
!DVM$ REGION
!DVM$ PARALLEL (i), REDUCTION(SUM(total))
  do i = 1, n
    total = total + odd(i) * square(w(i))
  end do
!DVM$ END REGION
  print '(i0)', nint(total)
end program series

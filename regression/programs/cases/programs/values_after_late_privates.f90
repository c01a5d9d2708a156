! Private arrays whose size shows only at run time have their serial values after the loop too.
program values_after_late_privates
  implicit none
  real(8), allocatable :: work(:), some(:)
  real(8) :: x(90)
  integer :: i, k

  allocate(work(0:5), some(7))
  work = -1;  some = -2
!DVM$ REGION
!DVM$ PARALLEL (i), PRIVATE(k, work, some)
  do i = 1, 90
    do k = 1, 4
      work(k) = i * k
    end do
    if (i < 50) some(1 + mod(i, 5)) = i
    x(i) = work(2)
  end do
!DVM$ END REGION
!DVM$ REGION
  x(1) = work(3) + some(2)
!DVM$ END REGION
!DVM$ GET_ACTUAL (x)
  print *, work, some, x(1)
end program values_after_late_privates

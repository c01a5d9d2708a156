! The equal maxima lie on different processes, so neither sees that the loop keeps the last of them.
! ranks: 2
! fix: none
program distributed_last_of_equals
  implicit none
  real :: x(20), top
  integer :: i, at
!DVM$ DISTRIBUTE x(BLOCK)
  top = -1;  at = 0
!DVM$ REGION
!DVM$ PARALLEL (i) ON x(i)
  do i = 1, 20
    x(i) = mod(i, 10)
  end do
! expect: wrong-reduction top
!DVM$ PARALLEL (i) ON x(i), REDUCTION(MAXLOC(top, at, 1))
  do i = 1, 20
    if (x(i) >= top) then
      top = x(i);  at = i
    end if
  end do
!DVM$ END REGION
  print *, top
end program distributed_last_of_equals

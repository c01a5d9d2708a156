! PRIVATE is proposed only where no input lets an iteration read an earlier value.
subroutine temporaries(y, mode)
  real :: y(50), other, same
  integer :: mode, i
  other = 1
  same = 1
!dvm$ region
! error: missing-private: the iterations assign 'other' (line 12), which they all share; line 13 may read 'other' where the iteration has not assigned it, so it cannot be private yet; assign it on every path first, or use a copy that each iteration makes
! error: missing-private: the iterations assign 'same' (line 14), which they all share; add PRIVATE(same)
!dvm$ parallel (i)
  do i = 1, 50
    if (mode == 1) other = i
    if (mode >= 1) y(i) = other
    if (mode == 2) same = i
    if (mode==2) y(i) = same
  end do
!dvm$ end region
end subroutine

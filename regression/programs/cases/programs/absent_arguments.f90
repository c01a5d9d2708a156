! An absent dummy may be passed on to an intrinsic, or to an elemental procedure.
module options
  implicit none
contains
  elemental integer function shifted(a, by)
    integer, intent(in) :: a
    integer, intent(in), optional :: by
    shifted = a
    if (present(by)) shifted = a + by
  end function
  integer function combine(a, floor, mask, by)
    integer, intent(in) :: a(3)
    integer, intent(in), optional :: floor, by(3)
    logical, intent(in), optional :: mask(3)
    combine = max(a(1), a(2), floor) + 10 * sum(a, mask=mask) + 100 * maxloc(a, 1, mask)
    combine = combine + 1000 * sum(shifted(a, by)) + 10000 * sum(shifted(a, floor))
  end function
  subroutine run(r, floor)
    integer :: r(4), i
    integer, optional :: floor
!DVM$ REGION
!DVM$ PARALLEL (i)
    do i = 1, 4
      r(i) = combine([i, 2, 3]) - 2 * combine([i, 2, 3], 3, [.true., .true., .false.], [4, 5, 6]) + min(i, 9, floor)
    end do
!DVM$ END REGION
!DVM$ GET_ACTUAL (r)
    print *, r
  end subroutine
end module

program absent_arguments
  use options
  integer :: r(4)
  call run(r)
  call run(r, 2)
end program

! The regions of overheads.c, which times them.
subroutine add_ones(counts, times) bind(c)
  use iso_c_binding
  implicit none
  real(c_double), intent(inout) :: counts(32)
  integer(c_int), value :: times
  integer :: time, i

  do time = 1, times
!DVM$ REGION
!DVM$ PARALLEL (i)
    do i = 1, 32
      counts(i) = counts(i) + 1
    end do
!DVM$ END REGION
  end do
!DVM$ GET_ACTUAL(counts)
end subroutine add_ones

subroutine lose_bits(elements, x, lost) bind(c)
  use iso_c_binding
  implicit none
  integer(c_long), value :: elements
  real(c_double), intent(in) :: x(elements)
  real(c_double), intent(inout) :: lost(elements)
  integer(c_long) :: i

!DVM$ REGION
!DVM$ PARALLEL (i)
  do i = 1, elements
    lost(i) = x(i) * x(i) - 2d0**54
  end do
!DVM$ END REGION
end subroutine lose_bits

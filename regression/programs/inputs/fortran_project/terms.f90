module terms
  use kinds
  implicit none
  real(wp) :: shift = 0
contains
  pure real(wp) function odd(i)
    integer, intent(in) :: i
    odd = 2 * i - 1 + shift
  end function odd
end module terms

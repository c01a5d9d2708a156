module weights
  use kinds
  implicit none
  real(wp), allocatable :: w(:)
contains
  subroutine set_weights()
    integer :: i
    allocate(w(n))
!DVM$ REGION OUT(w)
!DVM$ PARALLEL (i)
    do i = 1, n
      w(i) = i
    end do
!DVM$ END REGION
  end subroutine set_weights
end module weights

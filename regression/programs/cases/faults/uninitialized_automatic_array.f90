! The lowest level of a private array, whose size is an argument, is read but never set.
subroutine mix(t, levels)
  implicit none
  integer, intent(in) :: levels
  real(8), intent(inout) :: t(levels, 20)
  real(8) :: flux(levels)
  integer :: i, k

!DVM$ REGION
! expect: uninitialized flux
!DVM$ PARALLEL (i), PRIVATE(k, flux)
  do i = 1, 20
    do k = 2, levels
      flux(k) = t(k,i) / 4
      t(k,i) = t(k,i) + flux(k - 1)
    end do
  end do
!DVM$ END REGION
!DVM$ GET_ACTUAL(t)
end subroutine mix

program uninitialized_automatic_array
  implicit none
  real(8) :: t(5, 20)

  t = 1
  call mix(t, 5)
  print '(f8.2)', t(5,1)
end program uninitialized_automatic_array

! A column's workspace, allocated to the model's height, is shared by all columns.
! tolerance: 1e-10
program private_allocatable_column
  implicit none
  real(8), allocatable :: t(:,:), flux(:)
  integer :: i, k, levels

  levels = 6 + command_argument_count()
  allocate(t(levels, 50), flux(levels))
  t = reshape([(mod(7 * i, 17), i = 1, size(t))], shape(t))
!DVM$ REGION
! expect: missing-private flux
!DVM$ PARALLEL (i), PRIVATE(k)
  do i = 1, 50
    do k = 1, levels
      flux(k) = t(k,i) / 4
    end do
    do k = 2, levels
      t(k,i) = t(k,i) + flux(k - 1) - flux(k)
    end do
  end do
!DVM$ END REGION
!DVM$ GET_ACTUAL(t)
  print '(es21.13)', sum(t**2)
end program private_allocatable_column

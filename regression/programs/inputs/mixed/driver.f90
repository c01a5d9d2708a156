! A Fortran region fills the array, a C region doubles it, and only then does it come back to the host.
program driver
  use iso_c_binding
  implicit none
  interface
    subroutine double_all(values, count) bind(C)
      import :: c_double, c_int
      real(c_double) :: values(*)
      integer(c_int), value :: count
    end subroutine double_all
  end interface
  real(c_double), allocatable :: u(:)
  integer :: i

  allocate(u(100))
  u = -1
!DVM$ REGION OUT(u)
!DVM$ PARALLEL (i)
  do i = 1, 100
    u(i) = i
  end do
!DVM$ END REGION
  call double_all(u, 100)
!DVM$ GET_ACTUAL(u(1:99))
  print '(i0, 1x, i0)', nint(sum(u(1:99))), nint(u(100))
end program driver

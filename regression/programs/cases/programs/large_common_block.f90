! A COMMON block that is large enough for the linker to treat it apart, beside another large array.
program large_common_block
  implicit none
  integer, parameter :: n = 200000
  real(8) :: u(n), v(n)
  real(8), save :: w(n)
  common /fields/ u, v
  integer :: i

  u = 1
  w = 2
!DVM$ REGION
!DVM$ PARALLEL (i)
  do i = 1, n
    v(i) = u(i) + w(i) + i
  end do
!DVM$ END REGION
!DVM$ GET_ACTUAL (v)
  print *, sum(u), sum(v), sum(w)
end program

! A structure that is set whole under a condition and read by its members, and a product with a sign before it.
program slips
  implicit none
  type pair
    integer :: x, y
  end type pair
  type(pair) :: near
  integer :: a(30), i, signed
  a = 0
  signed = 1
!DVM$ ACTUAL (a)
!DVM$ REGION
! expect: missing-private near
! expect: missing-reduction signed
!DVM$ PARALLEL (i)
  do i = 1, 30
    if (mod(i, 4) == 0) then
      near = pair(i - 1, i + 1)
      a(i) = near%x * near%y
      signed = -2 * signed
    end if
  end do
!DVM$ END REGION
!DVM$ GET_ACTUAL (a)
  print *, sum(a), signed
end program slips

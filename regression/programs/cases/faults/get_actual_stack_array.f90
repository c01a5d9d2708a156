! The array lies on the stack, and an internal procedure that was passed as an argument reads it.
program p
  call solve(1)
  call solve(2)
end

recursive subroutine solve(step)
  implicit none
  integer :: step, i
  real(8) :: u(20), v(20)
  u = 0; v = 0
!DVM$ REGION
!DVM$ PARALLEL (i)
  do i = 1, 20
    u(i) = i * step
    v(i) = -i
  end do
!DVM$ END REGION
!DVM$ GET_ACTUAL (v)
  if (step == 1) call show(fetched)
  if (step == 2) call show(stale)
contains
  real(8) function fetched(k)
    integer :: k
    fetched = v(k)
  end function
  real(8) function stale(k)
    integer :: k
    ! expect: missing-get-actual u (4)
    stale = u(k)
  end function
end

subroutine show(f)
  real(8), external :: f
  print *, f(4)
end

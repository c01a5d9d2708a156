! Private and reduction variables, and atomic statements, that do not fit their directives.
! flags: -fopenacc
subroutine clauses(a, open_ended, total, n)
  implicit none
  integer, intent(in) :: n
  real, intent(in) :: total
  real :: a(n), open_ended(*)
  integer :: i
  type :: budget
    real :: heat
  end type
  type(budget) :: sums
! error: 'sums%heat' cannot be a reduction variable: it is a component; use a variable of its own
  !$acc parallel loop reduction(+:sums%heat)
  do i = 1, n
    sums%heat = sums%heat + a(i)
  end do
! error: 'open_ended' cannot be private: its size is not known
  !$acc parallel loop private(open_ended)
  do i = 1, n
    a(i) = 0
  end do
! error: the loop uses 'a' outside its private section; keep the private elements in an array of their own
  !$acc parallel loop private(a(1:2))
  do i = 1, n
    a(1) = a(3)
  end do
! error: 'total' cannot be a reduction variable: it is INTENT(IN)
  !$acc parallel loop reduction(+:total)
  do i = 1, n
    a(i) = total
  end do
end subroutine

subroutine atomics(a, v, name)
  !$acc routine seq
  implicit none
  real :: a(4), v
  character(4) :: name
  !$acc atomic
! error: the statement of 'atomic' must have the form 'x = x op expression'
  a(1) = a(2) + 1
  !$acc atomic read
! error: the statement of 'atomic' must have the form 'v = x'
  v = a(1) + 1
  !$acc atomic write
! error: the statement of 'atomic' cannot read the variable that it writes
  a(1) = 2 * a(1)
  !$acc atomic
! error: 'atomic' needs a scalar that is a number or a logical
  a = a + 1
  !$acc atomic write
! error: 'atomic' needs a scalar that is a number or a logical
  name = 'none'
  !$acc atomic
! error: 'atomic' applies only to assignments
  if (v > 0) a(1) = a(1) + 1
  !$acc atomic capture
! error: the statement of 'atomic' must assign to a variable 'x', and have 'v = x' before or after that
  a(1) = a(1) + 1
  v = a(2)
  !$acc end atomic
! error: 'atomic' must hold two assignments
  !$acc atomic capture
  a(1) = a(1) + 1
  !$acc end atomic
end subroutine

pure subroutine bump(x)
  !$acc routine seq
  real, intent(inout) :: x
! error: 'atomic' cannot stand in a pure procedure
  !$acc atomic
  x = x + 1
end subroutine

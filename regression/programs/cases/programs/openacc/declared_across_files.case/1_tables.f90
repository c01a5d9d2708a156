! Declared data of a module follows allocations in other files, and a caller learns a routine's level from its module.
! flags: -fopenacc
module tables
  implicit none
  real(8) :: offsets(3) = [1, 2, 3]
  integer :: shift
  real(8), allocatable :: table(:), other(:)
  !$acc declare copyin(offsets) create(shift, table, other)
end module

module rows
  use tables
  implicit none
  interface
    real(8) function squared(x)
      !$acc routine seq
      real(8), intent(in) :: x
    end function
  end interface
contains
  subroutine fill(row, n, k)
    !$acc routine vector
    integer, value :: n, k
    real(8) :: row(n)
    integer :: i
    !$acc loop vector
    do i = 1, n
      row(i) = squared(table(i)) + other(k) + offsets(k) + shift
    end do
  end subroutine
end module

real(8) function squared(x)
  !$acc routine(squared) seq
  real(8), intent(in) :: x
  squared = x * x
end function

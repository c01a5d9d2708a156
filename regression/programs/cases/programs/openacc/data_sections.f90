! Sections with strides and gaps, a literal as the actual argument of a copied dummy, and presence by address.
! flags: -fopenacc
! prints: 7.500000000E+01   1.300000000E+01
! prints: 4.048500000E+04
program data_sections
  implicit none
  integer, parameter :: n = 9, m = 6
  real(8), parameter :: signs(2) = [1, -1]
  real(8) :: a(0:n, m), b(n, m)
  integer :: i, j

  a = reshape([(mod(7 * i, 13), i = 1, size(a))], shape(a))
  b = -1
  !$acc data copyin(a, signs) copyout(b(2:n - 1, 2:m - 1))
  a(1:n:3, 2:m:2) = 100
  a(n:0:-4, 1) = 200
  !$acc update device(a(1:n:3, 2:m:2), a(n:0:-4, 1))
  !$acc parallel loop collapse(2)
  do j = 2, m - 1
    do i = 2, n - 1
      b(i, j) = a(i - 1, j - 1) + a(i, j)
    end do
  end do
  call scale(a(:, 3), n + 1, [2d0, 3d0], signs, .false.)
  !$acc update self(a(0:n:2, 3:3))
  print '(2es18.9)', sum(a(0:n:2, 3)), a(2, 3)
  !$acc end data
  print '(es18.9)', sum(b * reshape([(i, i = 1, size(b))], shape(b)))
contains
  subroutine scale(column, length, factors, table, changes)
    integer, intent(in) :: length
    real(8) :: column(length), factors(2)
    real(8), intent(in) :: table(2)
    logical, intent(in) :: changes
    integer :: k

    !$acc kernels present(column, table) copy(length)
    if (changes) factors(1) = 0
    do k = 1, length
      column(k) = factors(1) * column(k) + table(1) * factors(2)
    end do
    !$acc end kernels
  end subroutine scale
end program data_sections

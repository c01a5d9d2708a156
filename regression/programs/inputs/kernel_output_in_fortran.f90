! Prints from kernels. Its argument says how one of its iterations ends the program.
module checks
  implicit none
contains
  subroutine check(i, ending)
    integer, intent(in) :: i, ending
    if (i < 1500) return
    if (ending == 1) stop
    if (ending == 2) stop 'too far'
    if (ending == 3) stop 7
    if (ending == 4) error stop 9
    if (ending == 5) error stop 'far too far'
  end subroutine check
end module checks

program kernel_output
  use, intrinsic :: iso_fortran_env, only: error_unit
  use checks
  implicit none
  integer, parameter :: n = 3000
  real(8) :: x(3, n)
  character(len=8) :: word
  integer :: i, k, ending

  call get_command_argument(1, word)
  read (word, *) ending
  word = 'density'
!dvm$ region out(x)
  print *, 'begin ', word
!dvm$ parallel (i), private(k)
  do i = 1, n
    x(:, i) = [i / 8d0, -1d0 / i, 1d10 * i]
    if (mod(i, 700) /= 100) cycle
    print *, i, int(i, 8), int(mod(i, 9), 1), real(x(1, i)), x(2:3, i), cmplx(i, 1), i > 1000
    write (*, '(a, i5)', advance='no') word, i
    write (6, 10) (k, x(k, i), k = 3, 1, -2)
    write (unit=*, fmt=*) ''
    print *
    write (error_unit, '(a, i0)') 'at ', i
    call check(i, ending)
  end do
!dvm$ end region
  print *, 'end'
10 format (2(' X(', i1, ') =', es12.4))
end program kernel_output

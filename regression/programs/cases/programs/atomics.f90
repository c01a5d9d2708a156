! Every form of ATOMIC, in the loop and in a procedure.
! flags: -fopenmp
! tolerance: 1e-9
module tallies
  implicit none
  integer(8) :: visits = 0
contains
  subroutine deposit(cell, amount)
    real(8) :: cell
    real(8), intent(in) :: amount
!$omp atomic
    cell = cell + amount
!$omp atomic update
    visits = 1 + visits
!$omp end atomic
  end subroutine deposit
end module tallies

program atomics
  use tallies
  implicit none
  integer, parameter :: n = 20000
  real(8) :: load(5), highest
  integer(2) :: small(5)
  integer :: list(n), i, slot, used, bits, setting, known
  logical :: any_large, seen

  load = 0;  highest = -1;  small = 0;  used = 0;  bits = 0;  setting = 7;  any_large = .false.;  seen = .false.
!DVM$ REGION
!DVM$ PARALLEL (i)
  do i = 1, n
    call deposit(load(1 + mod(i, 5)), 0.1d0 * i)
!$OMP ATOMIC
    highest = max(highest, dble(mod(i * 37, 1001)))
!$omp atomic
    small(1 + mod(i * i, 5)) = small(1 + mod(i * i, 5)) - 1_2
!$omp atomic
    bits = ior(bits, ishft(1, mod(i, 29)))
!$omp atomic
    any_large = any_large .or. i == 777
!$omp atomic write
    seen = .true.
  end do
!DVM$ PARALLEL (i), PRIVATE(slot, known)
  do i = 1, n
!$omp atomic read
    known = setting
    if (mod(i, known) /= 0) cycle
!$omp atomic &
!$omp& capture
    used = used + 1
    slot = used
!$omp end atomic
    list(slot) = i
  end do
!DVM$ END REGION
!DVM$ GET_ACTUAL (load, small, list)
  print *, load, visits, highest, small, bits, any_large, seen, used, sum(list(:used))
end program atomics

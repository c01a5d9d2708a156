! Constructs set and use scalars that no clause lists. The serial program's values of some are then read.
! flags: -fopenacc
! fix: none
program lost_temporaries
  implicit none
  integer, parameter :: n = 40
  real(8) :: a(n), b(n, n), last, kept, reset, clock, before, total
  real(8), volatile :: used
  integer :: i, j, step, found

  a = [(i, i = 1, n)]
  last = 0; kept = 5; clock = 0; before = 0; found = 0
  !$acc parallel loop firstprivate(kept)
  do i = 1, n
    last = 2 * a(i)
    kept = last + 1
    reset = kept
    a(i) = reset
  end do
  reset = 1
  used = kept + reset
  ! expect: missing-copyout last
  used = last

  !$acc kernels loop independent
  do i = 1, n
    if (a(i) > 20) found = i
    if (a(i) > 20) b(i, 2) = found
  end do
  ! expect: missing-copyout found
  used = found

  do step = 1, 2
    ! expect: missing-copyout clock
    !$acc serial
    clock = clock + 1
    b(1, 1) = clock
    !$acc end serial
    ! This one takes the value of "before" along, but never uses it.
    !$acc parallel loop
    do j = 1, n
      !$acc loop seq
      do i = 1, n
        if (i > 1) b(i, j) = before
        before = a(i)
      end do
    end do
  end do

  !$acc parallel loop gang
  do j = 1, n
    total = 0
    ! expect: dependence total
    !$acc loop vector reduction(+:total)
    do i = 1, n
      total = total + a(i)
      b(i, j) = total
    end do
  end do
  print *, a(n), b(n, n)
end program

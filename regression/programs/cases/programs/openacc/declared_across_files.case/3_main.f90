! prints: 1122
! prints: 10
! prints: 0
! prints: 2577
! prints: 0
subroutine report(n, early)
  use rows
  implicit none
  integer :: n, k
  logical :: early
  real(8) :: work(n, 3), total
  !$acc declare create(work)
  !$acc parallel loop gang
  do k = 1, 3
    call fill(work(:, k), n, k)
  end do
  if (early) return
  !$acc update self(work)
  total = sum(work)
  print '(i0)', nint(total)
end subroutine

subroutine clear(a, n)
  integer :: n, i
  real(8) :: a(n)
  !$acc declare copyout(a)
  !$acc parallel loop
  do i = 1, n
    a(i) = i
  end do
  if (n < 5) return
  !$acc parallel loop
  do i = 1, n
    a(i) = 0
  end do
end subroutine

program declared_across_files
  use tables
  implicit none
  real(8) :: a(6)
  integer :: n
  do n = 4, 6
    call make_tables(n)
    shift = n
    !$acc update device(table, other, shift)
    call report(n, n == 5)
    call clear(a, n)
    print '(i0)', nint(sum(a(1:n)))
  end do
end program

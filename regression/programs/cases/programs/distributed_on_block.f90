! Only an element's owner runs an ON block, and all processes then have what it assigned to ordinary variables.
! ranks: 1 3
program blocks
  implicit none
  integer, parameter :: n = 9
  integer :: u(n), tail(2), last, i, total
!DVM$ DISTRIBUTE u(BLOCK)
  character(4) :: word
  last = 0
  tail = 0
!DVM$ PARALLEL (i) ON u(i)
  do i = 1, n
    u(i) = i * i
  end do
!DVM$ ON u(n)
  last = u(n)
  do i = 1, 2
    tail(i) = u(n + 1 - i)
  end do
  write (word, '(i4)') last
!DVM$ END ON
  total = 0
!DVM$ PARALLEL (i) ON u(i), REDUCTION(SUM(total))
  do i = 1, n
    total = total + u(i) * last
  end do
  print *, last, tail, word, total
end program

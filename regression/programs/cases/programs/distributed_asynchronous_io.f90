! Asynchronous transfers of a distributed array and of an ordinary one. gfortran's own WAIT for an ID may return early.
! ranks: 1 2
program asynchronous_io
  implicit none
  integer, parameter :: n = 100000
  integer, asynchronous :: a(n), b(n)
  integer :: i, first, second, total
!DVM$ DISTRIBUTE a(BLOCK)
!DVM$ REGION
!DVM$ PARALLEL (i) ON a(i)
  do i = 1, n
    a(i) = mod(i, 7)
  end do
!DVM$ END REGION
!DVM$ GET_ACTUAL(a)
  open (10, file='numbers', form='unformatted', asynchronous='yes')
  write (10, asynchronous='yes') a
  wait (10)
  rewind (10)
  read (10, asynchronous='yes', id=first) b
  wait (10, id=first)
  wait (10)
  b = 2 * b
  rewind (10)
  write (10, asynchronous='yes', id=first) b
  wait (10, id=first)
  wait (10)
  rewind (10)
  read (10, asynchronous='yes', id=second) a
  wait (10, id=second)
  wait (10)
  close (10, status='delete')
  total = 0
!DVM$ PARALLEL (i) ON a(i), REDUCTION(SUM(total))
  do i = 1, n
    total = total + a(i)
  end do
  print *, sum(b), total
end

! Writes a distributed array to the screen and to files, and reads it back.
integer function solve() bind(c)
  implicit none
  integer :: a(8), i, n
  logical :: there
!DVM$ DISTRIBUTE a(BLOCK)
!DVM$ PARALLEL (i) ON a(i)
  do i = 1, 8
    a(i) = i
  end do
  open (10, file='numbers.txt', position='append')
  write (10, '(8i3)') a
  close (10)
  open (10, file='numbers.bin', form='unformatted', status='new')
  write (10) a
  write (10) 5
  close (10)
  inquire (file='numbers.bin', exist=there)
  a = 0
  open (10, file='numbers.bin', form='unformatted')
  read (10) a
  read (10) n
  close (10, status='delete')
  print '(8i3, l2)', a, there
  flush (6)
  solve = n
end

! Serial statements that change only a part of each element, or only some elements, leave the rest as it is.
! ranks: 1 3
program parts_of_elements
  implicit none
  type :: point
    integer :: x, y
  end type
  type(point) :: p(7)
  character(3) :: names(7)
  integer :: a(7), i
  character(20) :: text = '1,,3 /'
!DVM$ DISTRIBUTE (BLOCK) :: p
!DVM$ ALIGN (i) WITH p(i) :: names, a

!DVM$ REGION
!DVM$ PARALLEL (i) ON p(i)
  do i = 1, 7
    p(i) = point(i, -i)
    a(i) = 10 * i
  end do
!DVM$ END REGION
!DVM$ GET_ACTUAL
  p%x = 9
  p(2:)%y = a(:6)
  call double(p(3:6)%x)
  print *, p
  write (names, '(i3)') (111 * i, i = 1, 7)
  names(:)(2:2) = '-'
  read (text, *) a
  do concurrent (i = 5:7)
    call negate(a(i))
  end do
  print *, names, a
  open (7, status='scratch', form='unformatted')
  write (7) p(7:1:-1)
  rewind 7
  read (7) p
  print *, p
contains
  subroutine double(values)
    integer :: values(:)
    values = 2 * values
  end subroutine
  pure subroutine negate(value)
    integer, intent(inout) :: value
    value = -value
  end subroutine
end program

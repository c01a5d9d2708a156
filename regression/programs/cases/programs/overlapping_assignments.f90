! An array assignment reads all of its right side, and its subscripts, before it stores.
module tables
  implicit none
  integer :: table(4, 5)
contains
  elemental integer function mirrored(k, column)
    integer, intent(in) :: k, column
    mirrored = entry_at(5 - k, column)
  end function
  pure integer function entry_at(k, column)
    integer, intent(in) :: k, column
    entry_at = table(k, column)
  end function
  subroutine reverse(to, from)
    integer, target :: to(:), from(:)
    to(1:4) = from(4:1:-1)
  end subroutine
  elemental subroutine add(to, value)
    integer, intent(inout) :: to
    integer, intent(in) :: value
    to = to + value
  end subroutine
end module

program overlapping_assignments
  use tables
  implicit none
  integer, target :: rows(4, 5)
  integer :: order(4, 5), i

  table = reshape([(i, i = 1, 20)], [4, 5])
  rows = table
!DVM$ REGION
!DVM$ PARALLEL (i)
  do i = 1, 5
    table(:, i) = mirrored([1, 2, 3, 4], i) * 2
    call reverse(rows(:, i), rows(:, i))
    call add(rows(:, i), 3 * rows(4:1:-1, i))
    order(:, i) = [2, 3, 4, 1]
    order(order(:, i), i) = [4, 1, 2, 3]
  end do
!DVM$ END REGION
!DVM$ GET_ACTUAL
  print *, table, rows, order
end program

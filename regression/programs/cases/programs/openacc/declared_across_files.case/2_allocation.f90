! This file has no directive.
subroutine make_tables(n)
  use tables, values => table
  integer :: n, i
  if (allocated(values)) deallocate(values)
  if (n > 0) allocate(real(8) :: values(n))
  values(:) = [(i, i = 1, n)]
  other = [(10d0 * i * n, i = 1, n)]
end subroutine

! The outline of Fortran: named constants, modules, calls, input and output, constructs and directives.
module mesh
  implicit none
  integer, parameter :: n = 8, halo = n / 4
  type grid
    real(8), allocatable :: u(:, :)
    real :: edge(0:n + 1)
  contains
    procedure :: clear
  end type
  type(grid), target :: g
  real, dimension(1 - halo:n + halo) :: line, other(n)
  integer :: steps = n * 2
  interface scale
    module procedure scale_real
  end interface
  interface norm
    module procedure norm_real
  end interface
  interface operator(.dot.)
    module procedure dot
  end interface
contains
  subroutine clear(self)
    class(grid) :: self
    select type (whole => self)
    type is (grid)
      whole%edge = 0
    end select
    if (self%edge(n) > 0) call self%clear()
  end subroutine
  subroutine scale_real(x, by, count)
    real :: x(*)
    real, optional :: by
    integer, value :: count
    if (present(by)) x(:count) = by * x(:count)
  end subroutine
  pure real function norm_real(x)
    real, intent(in) :: x(0:)
    norm_real = sum(x(1:size(x) - 1))
  end function
  function dot(x, y) result(z)
    real, intent(in) :: x(:), y(:)
    real :: z
    z = dot_product(x, y)
  end function
end module

program main
  use mesh, only: g, n, row => line, other, scale, norm, operator(.dot.)
  implicit none
  real :: a(n, n), s
  real(8), pointer :: p(:, :)
  real(8), allocatable :: spare(:, :)
  character(20) :: names(2)
  integer :: i, j, status
  namelist /state/ s, other
  allocate(g%u(0:n + 1, max(n, 3)), stat=status)
  allocate(spare, source=g%u)
  a(n - 1, :) = g%edge(2:n + 1) + 1.5e-3
  p(0:, 0:) => g%u
  nullify(p)
  call move_alloc(spare, g%u)
  call scale(count=n - 2, x=a(:, 2))
  call g%clear()
  call random_number(a(:, 1))
  s = norm(row) + (row .dot. other)
  names(1)(i:i) = 'x'
  read(5, *, iostat=status, end=90) ((a(i, j + 1), i = 1, n - 1), j = 2, n, 2), s
  write(names(2), '(f8.2)') row(n)
  print *, (a(i, i * 2), i = 1, 3), [(j, j = 1, n)]
  read(5, nml=state)
  where (a > 0) a = 1
  where (a > 0)
    a = 2
  elsewhere
    a = 3
  end where
  forall (i = 1:n, j = 1:n:2, i /= j) a(i, j) = 0
  associate (s => a(:, n), t => s)
    s(1) = t
  end associate
  outer: do i = n, 1, -1
    do while (s > 0)
      if (i == 2) cycle outer
      if (i == 3) exit
    end do
    inner: block
      real :: local(n + i)
      if (i == 4) exit inner
      local = 0
    end block inner
  end do outer
  if (s > 1) then
    call inside
  else if (s > 2) then
    error stop
  end if
  select case (i)
  case (1:2)
    s = 1
  end select
  !$omp parallel do
  do i = 1, n
    a(i, 1) = 0
  end do
  !$omp end parallel do
  !dvm$ actual(a(1, :), row(2:n - 1))
  !dvm$ region inout(a)
  !dvm$ parallel (j, i)
  do j = 1, n
    do i = 1, n
      a(i, j) = 1
    end do
  end do
  !dvm$ end region
90 deallocate(g%u)
contains
  subroutine inside
    a(1, 1) = 0
  end subroutine
end program

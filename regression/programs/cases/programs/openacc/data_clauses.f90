! Every kind of variable in data clauses: members, COMMON, constants, absent and unallocated ones, and dummies.
! flags: -fopenacc
! prints: 15
! prints: 42
! prints: -102.0 7.0 207.0 -210.0 7.0 213.0 -216.0 7.0 109.5 -111.0 7.0 112.5
! prints: 3 6 9 4 4 5 6
module grids
  implicit none
  type :: fields
    real(8), allocatable :: u(:, :)
    real(8), pointer :: v(:) => null()
  end type
  type :: tile
    integer :: n
    type(fields) :: field
  end type
  type :: chunks
    type(tile), allocatable :: tiles(:)
  end type
  type :: named
    character(:), allocatable :: name
    real(8), allocatable :: values(:)
  end type
  real(8), parameter :: weights(3) = [0.25d0, 0.5d0, 0.25d0]
contains
  subroutine add(a, extra)
    real(8) :: a(:)
    real(8), optional :: extra(:)
    integer :: i
    !$acc data copy(a) copyin(extra)
    !$acc parallel loop present(a, extra) copyin(weights)
    do i = 1, size(a)
      a(i) = a(i) + weights(mod(i, 3) + 1)
      if (present(extra)) a(i) = a(i) + extra(i)
    end do
    !$acc end data
  end subroutine

  subroutine double(a, n)
    integer :: n, i
    real(8) :: a(0:*)
    !$acc parallel loop copy(a(0:n-1))
    do i = 0, n - 1
      a(i) = 2 * a(i)
    end do
  end subroutine

  subroutine negate(a)
    real(8) :: a(:)
    integer :: i
    !$acc parallel loop present(a)
    do i = 1, size(a)
      a(i) = -a(i)
    end do
  end subroutine
end module

program data_clauses
  use grids
  implicit none
  type(chunks) :: chunk
  type(named) :: thing
  real(8), allocatable :: never(:)
  real(8) :: a(12), b(12), table(4), scale
  common /shared/ table, scale
  integer :: t, i, j

  allocate(chunk%tiles(2))
  do t = 1, 2
    chunk%tiles(t)%n = 3 + t
    allocate(chunk%tiles(t)%field%u(-1:3 + t, 2), source=1d0 * t)
  end do
  !$ACC ENTER DATA COPYIN(chunk)
  !$Acc Enter Data CopyIn(chunk%tiles)
  do t = 1, 2
    !$acc enter data copyin(chunk%tiles(t)%field%u, &
    ! A comment may stand between the lines.
    !$acc&                  chunk%tiles(t)%field%v)
  end do
  !$acc parallel loop gang present(chunk)
  do t = 1, 2
    !$acc loop vector
    do i = -1, chunk%tiles(t)%n
      chunk%tiles(t)%field%u(i, 2) = i * t
    end do
  end do
  do t = 1, 2
    !$acc update self(chunk%tiles(t)%field%u(:, 2))
    !$acc exit data delete(chunk%tiles(t)%field%u)
    print '(i0)', nint(sum(chunk%tiles(t)%field%u))
  end do
  !$acc exit data delete(chunk%tiles)
  !$acc exit data delete(chunk)

  a = [(i, i = 1, 12)]
  b = 100
  call add(a)
  call add(a, b)
  call double(a(3), 5)
  !$acc data copyin(a) create(never) if(size(a) > 1)
  call negate(a(1:12:3))
  !$acc update self(a(1:12:3))
  a(2:12:3) = 7
  !$acc update device(a(2:12:3)) async(2)
  !$acc wait(2)
  !$acc parallel loop copyout(b)
  do i = 1, 12
    b(i) = a(i)
  end do
  !$acc end data
  print '(*(f0.1, :, 1x))', b

  table = [1, 2, 3, 4]
  scale = 3
  thing%name = 'thing'
  thing%values = [1, 2, 3]
  !$acc data copy(/shared/) copy(thing%values)
  !$acc parallel loop
  do j = 1, 3
    table(j) = table(j) * scale
    thing%values(j) = thing%values(j) + scale
  end do
  !$acc end data
  print '(*(i0, :, 1x))', nint(table), nint(thing%values)
end program

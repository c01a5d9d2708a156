! Each subroutine leaves out one update, copy or clause. The arrays have bounds of their own.
! flags: -fopenacc -d
module constants
  real(8) :: gravity = 1
  !$acc declare copyin(gravity)
end module

program data_values
  use constants
  implicit none
  type :: field
    real(8), allocatable :: u(:,:)
  end type field

  call declared_not_sent()
  call structure_shared()
  call face_not_sent(12, 9)
  call component_not_fetched(10)
  call local_dropped()
  call unset_halo_read(14)

contains

  subroutine declared_not_sent()
    real(8) :: weight(4)
    integer :: i

    gravity = 9.81d0
    ! expect: missing-update-device gravity
    !$acc parallel loop
    do i = 1, 4
      weight(i) = i * gravity
    end do
    print '(a, f12.5)', 'declared', sum(weight)
  end subroutine declared_not_sent

  subroutine structure_shared()
    type :: point
      real(8) :: x, y
    end type
    type(point) :: p
    real(8) :: area(9)
    integer :: i

    ! expect: missing-private p
    !$acc parallel loop
    do i = 1, 9
      p%x = i
      p%y = i + 1
      area(i) = p%x * p%y
    end do
    print '(a, f12.5)', 'structure', sum(area)
  end subroutine structure_shared

  subroutine face_not_sent(n, m)
    integer, intent(in) :: n, m
    real(8) :: t(0:n + 1, m), flux(n, m)
    integer :: i, j, step

    t = 1
    !$acc data copy(t) create(flux)
    do step = 1, 3
      t(0, :) = 2 + step
      ! expect: missing-update-device t (0,1:9)
      !$acc parallel loop collapse(2)
      do j = 1, m
        do i = 1, n
          flux(i, j) = t(i - 1, j) - t(i, j)
        end do
      end do
      !$acc kernels
      t(1:n, :) = t(1:n, :) + flux / 2
      !$acc end kernels
    end do
    !$acc end data
    print '(a, f12.5)', 'face', sum(t)
  end subroutine face_not_sent

  subroutine fill(n, flat)
    integer, intent(in) :: n
    real(8), intent(inout) :: flat(n)
    integer :: i

    !$acc parallel loop present(flat)
    do i = 1, n
      flat(i) = i
    end do
  end subroutine fill

  subroutine component_not_fetched(n)
    integer, intent(in) :: n
    type(field) :: f
    real(8) :: row

    allocate(f%u(-1:n, 2))
    f%u = 0
    !$acc enter data copyin(f%u)
    call fill(size(f%u), f%u)
    ! expect: missing-update-self f%u (-1:10,2)
    row = sum(f%u(:, 2))
    !$acc exit data delete(f%u)
    print '(a, f12.5)', 'component', row
  end subroutine component_not_fetched

  subroutine local_dropped()
    integer :: counts(5), i

    counts = 0
    !$acc data create(counts)
    !$acc parallel loop
    do i = 1, 5
      counts(i) = 2 * i
    end do
    !$acc end data
    ! expect: missing-copyout counts (1:5)
    print '(a, 5i3)', 'dropped', counts
  end subroutine local_dropped

  subroutine unset_halo_read(n)
    integer, intent(in) :: n
    real(8) :: work(0:n), slope(n)
    integer :: i

    work = 0
    !$acc data create(work) copyout(slope)
    !$acc parallel loop
    do i = 1, n
      work(i) = i * i
    end do
    ! expect: missing-copyin work (0)
    !$acc parallel loop
    do i = 1, n
      slope(i) = work(i) - work(i - 1)
    end do
    !$acc end data
    print '(a, f12.5)', 'halo', sum(slope)
  end subroutine unset_halo_read
end program data_values

! Allocatable and pointer components that stay on the device, with other bounds and strides in each element.
! tolerance: 1e-10
program resident_components
  implicit none
  integer, parameter :: blocks = 4, n = 9
  type patch
    real(8), allocatable :: u(:, :), v(:, :), unused(:)
    real(8), pointer :: source(:)
    real(8) :: rate
  end type
  type(patch), allocatable :: part(:)
  real(8), allocatable, target :: sources(:, :)
  real(8), allocatable :: spare(:, :)
  integer :: i, j, k, step

  allocate (part(blocks), sources(blocks, n))
  sources = reshape([(mod(7 * i, 5), i = 1, blocks * n)], shape(sources))
  do k = 1, blocks
    allocate (part(k)%u(-k:n + 1, n), part(k)%v(0:n + k, n), part(k)%unused(100))
    part(k)%u = k
    part(k)%v = 0
    part(k)%source => sources(k, :)
  end do
  do step = 1, 6
    part%rate = 1d0 / step
!DVM$ REGION RESIDENT(part)
!DVM$ PARALLEL (k, j, i)
    do k = 1, blocks
      do j = 1, n
        do i = 1, n
          part(k)%v(i, j) = part(k)%rate * (part(k)%u(i - 1, j) + part(k)%u(i + 1, j)) + part(k)%source(i)
        end do
      end do
    end do
!DVM$ END REGION
    do k = 1, blocks
      call move_alloc(part(k)%u, spare)
      call move_alloc(part(k)%v, part(k)%u)
      call move_alloc(spare, part(k)%v)
    end do
    do k = 2, blocks
!DVM$ GET_ACTUAL(part(k - 1)%u(n, :))
      part(k)%u(0, :) = part(k - 1)%u(n, :)
!DVM$ ACTUAL(part(k)%u(0, :))
    end do
    if (step == 3) then
      deallocate (part(2)%v)
      allocate (part(2)%v(0:n + 1, n), source=2d0)
    end if
  end do
!DVM$ GET_ACTUAL(part)
  print '(4es22.13)', (sum(part(k)%u), k = 1, blocks)
end program

! Column solvers, whose private, automatic and temporary arrays get their sizes while the program runs.
! tolerance: 1e-10
module columns
  implicit none
  real(8), allocatable :: gain(:)

contains

  subroutine solve(n, diagonal, x)
    integer, intent(in) :: n
    real(8), intent(in) :: diagonal
    real(8), intent(inout) :: x(n)
    real(8) :: factor(0:n), carried(size(factor) - 1)
    integer :: k

    factor(0) = 0
    do k = 1, n
      factor(k) = 1 / (diagonal - factor(k - 1))
      if (k > 1) then
        carried(k) = (x(k) + carried(k - 1)) * factor(k)
      else
        carried(k) = x(k) * factor(k)
      end if
    end do
    x(n) = carried(n)
    do k = n - 1, 1, -1
      x(k) = carried(k) + factor(k) * x(k + 1)
    end do
  end subroutine solve

  function running_sum(x) result(sums)
    real(8), intent(in) :: x(:)
    real(8) :: sums(size(x))
    integer :: k

    do k = 1, size(x)
      sums(k) = sum(x(:k))
    end do
  end function running_sum

  ! The bound of `work` has changed by the time of the loop, and the host uses the array between the regions.
  subroutine sweep(t, levels)
    real(8), intent(inout) :: t(:,:)
    integer, value :: levels
    real(8) :: work(-1:levels)
    integer :: i, k, pass

    levels = levels - 1
    do pass = 1, 2
      work = pass
      gain = pass
!DVM$ REGION
!DVM$ PARALLEL (i), PRIVATE(work, gain, k)
      do i = 1, size(t, 1)
        do k = lbound(work, 1), ubound(work, 1)
          work(k) = k + i
        end do
        gain(:) = work(1:size(gain)) / 8
        if (allocated(gain)) t(i,:) = t(i,:) + gain + size(work)
      end do
!DVM$ END REGION
    end do
  end subroutine sweep
end module columns

program arrays_sized_at_run_time
  use columns
  implicit none
  real(8), allocatable :: t(:,:)
  integer :: i, k, levels

  levels = 7 + command_argument_count()
  allocate(t(40, levels), gain(2:levels + 1))
  t = reshape([(mod(5 * i, 13), i = 1, size(t))], shape(t))
  call sweep(t, levels)
!DVM$ REGION
!DVM$ PARALLEL (i), PRIVATE(k)
  do i = 1, 40
    call solve(1 + mod(i, levels), 4d0, t(i,:))
    t(i,:) = t(i, levels:1:-1)
    t(i,:) = running_sum(t(i,:))
    do k = 0, 2
      block
        real(8) :: few(k * mod(i, 3))
        few = k
        t(i,1) = t(i,1) + sum(few)
      end block
    end do
  end do
!DVM$ END REGION
!DVM$ GET_ACTUAL(t)
  print '(es21.13)', (sum(t(:,k) * [(i, i = 1, 40)]), k = 1, levels)
end program arrays_sized_at_run_time

! An assignment in a region may allocate its target, change its shape, or keep both and take a library's result.
module cells
  type cell
    real(8), allocatable :: old(:), new(:)
  end type
contains
  function ramp(n)
    integer, intent(in) :: n
    real(8) :: ramp(n)
    do i = 1, n
      ramp(i) = i
    end do
  end function
end module

program allocating_assignments
  use cells
  real(8), allocatable :: a(:,:), b(:,:), c(:,:), u(:), v(:), w(:), s
  integer, allocatable :: k(:)
  real(8) :: fixed(6)
  type(cell) :: g, list(5)
  allocate (a(40,40), b(40,40), c(40,40), u(0:11))
  a = 1; b = 2; c = 0
  u = [(i, i = 0, 11)]
  do i = 1, 5
    list(i)%new = ramp(i)
  end do

  do n = 4, 7
    m = n / 2
!DVM$ REGION OUT(c, v, fixed)
    c = matmul(a, b) + n
    v = 2 * u(1:m)
    fixed = n
    g%old = u
    if (n > 4) s = u(2)
!DVM$ PARALLEL (i)
    do i = 1, m
      v(i) = v(i) + g%old(i) + fixed(i)
    end do
!DVM$ PARALLEL (i)
    do i = 1, size(list)
      list(i)%old = cshift(list(i)%new, 1)
      list(i)%new = list(i)%new + list(i)%old
    end do
!DVM$ END REGION
!DVM$ GET_ACTUAL
    print *, c(3,4), size(v), sum(v), lbound(g%old), list(4)%new
  end do

  ! Only the device knows this length.
  do n = 1, 2
!DVM$ REGION
    m = int(u(3 + n))
    w = u(1:m)
    k = maxloc(c)
!DVM$ PARALLEL (i)
    do i = 1, m
      w(i) = w(i) * s + k(2)
    end do
!DVM$ END REGION
!DVM$ GET_ACTUAL (w)
    print *, w
  end do
end

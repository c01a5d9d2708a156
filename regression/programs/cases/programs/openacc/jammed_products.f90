! Matrix products whose inner loops a device fuses for several iterations, also where they are loops for lanes.
! flags: -fopenacc
program jammed_products
  implicit none
  integer, parameter :: n = 67, m = 83, depth = 21, batches = 3
  real(8) :: a(n, depth, batches), b(depth, m, batches), c(n, m, batches), s
  complex(8) :: z(depth, 131), w(131, 131)
  integer :: i, j, k, l, passes

  a = reshape([(mod(i * 5, 7) - 3, i = 1, size(a))], shape(a))
  b = reshape([(mod(i * 3, 11) - 5, i = 1, size(b))], shape(b))
  z = reshape([(cmplx(mod(i, 5), mod(i, 3) - 1, 8), i = 1, size(z))], shape(z))
  w = 1
  passes = depth
  !$acc parallel loop collapse(3) copyin(a, b) copyout(c)
  do l = 1, batches
    do j = 1, m
      do i = 1, n
        s = i
        !$acc loop vector reduction(+:s)
        do k = 1, passes - l
          s = s + a(i, k, l) * b(k, j, l)
        end do
        c(i, j, l) = s
      end do
    end do
  end do
  print '(f12.0)', sum(c * reshape([(mod(i, 13), i = 1, size(c))], shape(c)))

  !$acc parallel loop collapse(2) copyin(z) copy(w)
  do j = 1, 131
    do i = 1, 131
      if (i < j) cycle
      !$acc loop seq
      do k = 1, passes
        w(i, j) = w(i, j) + conjg(z(k, i)) * z(k, j)
      end do
    end do
  end do
  print '(2f12.0)', sum(w * reshape([(mod(i, 13), i = 1, size(w))], shape(w)))
end program

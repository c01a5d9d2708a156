! A vector routine with automatic arrays, scalars that a gang passes by reference, and loops of any step.
! flags: -fopenacc
module columns
  implicit none
contains
  subroutine advance(count)
    !$acc routine seq
    integer, intent(inout) :: count
    count = count + 1
  end subroutine advance

  subroutine relax(width, levels, stride, t, calls)
    !$acc routine vector
    integer, intent(in) :: width, levels, stride
    real(8), intent(inout) :: t(width, levels)
    integer, intent(inout) :: calls
    real(8) :: flux(width, levels), peak
    integer :: l, k

    call advance(calls)
    peak = 0
    do k = 1, levels
      !$acc loop vector reduction(max:peak)
      do l = 1, width
        flux(l, k) = t(l, k) / k
        peak = max(peak, flux(l, k))
      end do
    end do
    !$acc loop vector
    do l = width, 1, stride
      if (mod(l, 7) == 0) cycle
      t(l, :) = t(l, :) + flux(width + 1 - l, :) / peak
    end do
  end subroutine relax
end module columns

program lanes
  use columns
  implicit none
  integer, parameter :: width = 45, levels = 60, blocks = 9
  real(8) :: t(width, levels, blocks), edge(width), total
  integer :: calls(blocks), b, l, own
  logical :: warm

  t = reshape([(1 + mod(l, 13) / 8d0, l = 1, size(t))], shape(t))
  calls = 0
  total = 0
  !$acc parallel loop gang private(edge, own, warm) reduction(+:total)
  do b = 1, blocks
    own = b
    call advance(own)
    call relax(width, levels - 6 * b, -mod(b, 3) - 1, t(:, :, b), calls(b))
    warm = .false.
    !$acc loop vector reduction(.or.:warm)
    do l = 1, width
      edge(l) = t(l, 1, b) * own
      warm = warm .or. edge(l) > 20
    end do
    if (warm) total = total + sum(edge)
    if (mod(b, 4) == 0) print '(a, i2, l2, f10.4)', 'block', b, warm, edge(width)
  end do
  print '(2es18.9, i4)', sum(t), total, sum(calls)
end program lanes

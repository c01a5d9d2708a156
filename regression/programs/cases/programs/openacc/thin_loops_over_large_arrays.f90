! Halo loops, updates of faces and reductions into large mapped arrays, long after the executions that are compared as
! a whole.
! flags: -fopenacc
! prints: 2.33603792E+06 2.74549061E+01
program thin_loops
  implicit none
  integer, parameter :: n = 200
  real(8) :: u(n, n), face(n), sums(n * n)
  integer :: i, j, step

  u = 1
  sums = 0
  !$acc data copy(u, sums) create(face)
  do step = 1, 12
    !$acc parallel loop
    do j = 1, n
      u(1, j) = 0.3d0 * u(2, j) + j
      face(j) = u(n - 1, j)
    end do
    if (mod(step, 3) == 0) then
      !$acc update host(u(1:1, :), face)
      u(n, :) = u(1, :) + face
      !$acc update device(u(n:n, :))
    end if
    if (mod(step, 2) == 0) then
      !$acc parallel loop reduction(+:sums)
      do j = 1, 2
        sums(20000 + j) = sums(20000 + j) + u(n, j)
      end do
    end if
    !$acc kernels
    do j = 1, n
      do i = 2, n - 1
        u(i, j) = 0.5d0 * u(i, j) + 0.1d0 * (u(1, j) + u(n, j)) + 1d-3 * sums(20001)
      end do
    end do
    !$acc end kernels
  end do
  !$acc end data
  print '(2es16.8)', sum(u), sum(sums)
end program

! Every process has the serial values of a mapped loop's indices and private variables, listed or not.
! ranks: 1 3 2x2
program distributed_values_after_loops
  implicit none
  integer, parameter :: n = 24
  real(8) :: u(n,n), flux, rare, slots(12), unlisted
  integer :: i, j
!DVM$ DISTRIBUTE u(BLOCK, BLOCK)

  rare = -1;  slots = -1
!DVM$ PARALLEL (j,i) ON u(i,j)
  do j = 1, n
    do i = 1, n
      unlisted = i + 100 * j
      u(i,j) = unlisted
    end do
  end do
  print *, i, j, unlisted
!DVM$ REGION
!DVM$ PARALLEL (j,i) ON u(i,j), PRIVATE(flux, rare, slots)
  do j = n - 1, 2, -1
    do i = 2, n - 1
      flux = u(i,j) / 2
      if (mod(i * j, 35) == 1) rare = flux
      slots(1 + mod(i * j, 11)) = flux
      u(i,j) = flux
    end do
  end do
!DVM$ END REGION
  print *, i, j, flux, rare, slots
!DVM$ REGION
!DVM$ PARALLEL (j,i) ON u(i,j), PRIVATE(flux, rare), ACROSS(u(1:1,1:1))
  do j = 2, n - 1
    do i = 2, n - 1
      flux = (u(i-1,j) + u(i,j-1) + u(i+1,j)) / 4
      if (i + 2 * j == 31) rare = flux
      u(i,j) = flux
    end do
  end do
!DVM$ END REGION
  print *, i, j, flux, rare
end program distributed_values_after_loops

! Each call of a generator runs once, and those of one statement from left to right.
program functions_with_effects
  implicit none
  type :: bin
    real(8) :: values(3)
  end type
  type(bin) :: bins(3)
  complex(8) :: z(6)
  real(8) :: r(6)
  real(8), external :: uniform
  integer :: i, seed

!DVM$ REGION
!DVM$ PARALLEL (i), PRIVATE(seed, bins)
  do i = 1, 6
    seed = 1000 * i
    bins = bin(0)
    z(i) = cmplx(uniform(seed), 2 * uniform(seed), 8)
    bins(1 + int(3 * uniform(seed)))%values = [1, 2, 3]
    r(i) = min(uniform(seed), 2 * uniform(seed), 3 * uniform(seed))
    r(i) = r(i) + sum(bins(2)%values) + seed
  end do
!DVM$ END REGION
!DVM$ GET_ACTUAL
  print *, z%re, z%im, r
end program

real(8) function uniform(seed)
  integer :: seed
  seed = mod(seed * 75 + 74, 65537)
  uniform = seed / 65537d0
end function

! The loops of sweeps.c in Fortran, for that file's driver.
subroutine sor_2d(n, a) bind(C)
  implicit none
  integer, value :: n
  real(8) :: a(n, n)
  integer :: i, j
!DVM$ REGION
!DVM$ PARALLEL (i, j), ACROSS(a(1:1, 1:1))
  do i = 2, n - 1
    do j = 2, n - 1
      a(j, i) = 0.375d0 * (a(j, i - 1) + a(j, i + 1) + a(j - 1, i) + a(j + 1, i)) - 0.5d0 * a(j, i)
    end do
  end do
!DVM$ END REGION
end subroutine

subroutine sor_3d(n, a) bind(C)
  implicit none
  integer, value :: n
  real(8) :: a(n, n, n)
  integer :: i, j, k
!DVM$ REGION
!DVM$ PARALLEL (i, j, k), ACROSS(a(1:1, 1:1, 1:1))
  do i = 2, n - 1
    do j = 2, n - 1
      do k = 2, n - 1
        a(k, j, i) = 0.25d0 * (a(k, j, i - 1) + a(k, j, i + 1) + a(k, j - 1, i) + a(k, j + 1, i) &
                               + a(k - 1, j, i) + a(k + 1, j, i)) - 0.5d0 * a(k, j, i)
      end do
    end do
  end do
!DVM$ END REGION
end subroutine

subroutine adi_i(n, a) bind(C)
  implicit none
  integer, value :: n
  real(8) :: a(n, n, n)
  integer :: i, j, k
!DVM$ REGION
!DVM$ PARALLEL (i, j, k), ACROSS(a(0:0, 0:0, 1:1))
  do i = 2, n - 1
    do j = 2, n - 1
      do k = 2, n - 1
        a(k, j, i) = (a(k, j, i - 1) + a(k, j, i + 1)) / 2
      end do
    end do
  end do
!DVM$ END REGION
end subroutine

subroutine adi_j(n, a) bind(C)
  implicit none
  integer, value :: n
  real(8) :: a(n, n, n)
  integer :: i, j, k
!DVM$ REGION
!DVM$ PARALLEL (i, j, k), ACROSS(a(0:0, 1:1, 0:0))
  do i = 2, n - 1
    do j = 2, n - 1
      do k = 2, n - 1
        a(k, j, i) = (a(k, j - 1, i) + a(k, j + 1, i)) / 2
      end do
    end do
  end do
!DVM$ END REGION
end subroutine

subroutine adi_k(n, a) bind(C)
  implicit none
  integer, value :: n
  real(8) :: a(n, n, n)
  integer :: i, j, k
!DVM$ REGION
!DVM$ PARALLEL (i, j, k), ACROSS(a(1:1, 0:0, 0:0))
  do i = 2, n - 1
    do j = 2, n - 1
      do k = 2, n - 1
        a(k, j, i) = (a(k - 1, j, i) + a(k + 1, j, i)) / 2
      end do
    end do
  end do
!DVM$ END REGION
end subroutine

subroutine jacobi(n, a, b) bind(C)
  implicit none
  integer, value :: n
  real(8) :: a(n, n), b(n, n), change
  integer :: i, j
  change = 0
!DVM$ REGION
!DVM$ PARALLEL (i, j)
  do i = 2, n - 1
    do j = 2, n - 1
      b(j, i) = (a(j, i - 1) + a(j, i + 1) + a(j - 1, i) + a(j + 1, i)) / 4
    end do
  end do
!DVM$ PARALLEL (i, j), REDUCTION(MAX(change))
  do i = 2, n - 1
    do j = 2, n - 1
      change = max(change, abs(b(j, i) - a(j, i)))
      a(j, i) = b(j, i)
    end do
  end do
!DVM$ END REGION
  if (change < 0) stop 1
end subroutine

subroutine jacobi_ji(n, a, b) bind(C)
  implicit none
  integer, value :: n
  real(8) :: a(n, n), b(n, n), change
  integer :: i, j
  change = 0
!DVM$ REGION
!DVM$ PARALLEL (j, i)
  do j = 2, n - 1
    do i = 2, n - 1
      b(j, i) = (a(j, i - 1) + a(j, i + 1) + a(j - 1, i) + a(j + 1, i)) / 4
    end do
  end do
!DVM$ PARALLEL (j, i), REDUCTION(MAX(change))
  do j = 2, n - 1
    do i = 2, n - 1
      change = max(change, abs(b(j, i) - a(j, i)))
      a(j, i) = b(j, i)
    end do
  end do
!DVM$ END REGION
  if (change < 0) stop 1
end subroutine

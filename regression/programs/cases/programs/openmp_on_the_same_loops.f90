! One source for OpenMP and DVMH, with the directives in every order.
! flags: -fopenmp
! env: OMP_NUM_THREADS=3
module kernels
  implicit none
  integer, parameter :: n = 300
contains
  subroutine before_the_region(a)
    real(8) :: a(n)
    integer :: i
!$OMP PARALLEL DO &
!$OMP& SCHEDULE(static)
!DVM$ REGION
!DVM$ PARALLEL (i)
    do i = 1, n
      a(i) = i
    end do
!DVM$ END REGION
!$OMP END PARALLEL DO
  end subroutine before_the_region

  subroutine around_the_region(a)
    real(8) :: a(n)
    integer :: i
!$OMP PARALLEL
!DVM$ REGION
!DVM$ PARALLEL (i)
!$OMP DO
    do i = 1, n
      a(i) = a(i) + 1
    end do
!$OMP END DO
!DVM$ END REGION
!$OMP END PARALLEL
  end subroutine around_the_region

  subroutine within_the_region(a, top)
    real(8) :: a(n), top, t
    integer :: i
!DVM$ REGION
!$omp parallel private(t)
!$omp do simd
!DVM$ PARALLEL (i), PRIVATE(t)
    do i = 1, n
      t = a(i) * 2
      a(i) = t
    end do
!$omp single
    a(1) = a(1) + 5
!$omp end single
!DVM$ PARALLEL (i), REDUCTION(MAX(top))
!$omp do
    do i = 1, n
!$omp critical
      top = max(top, a(i))
!$omp end critical
    end do
!$omp end parallel
!DVM$ END REGION
  end subroutine within_the_region

  subroutine orphaned(a, total)
    real(8) :: a(n), total
    integer :: i
!DVM$ REGION
!DVM$ PARALLEL (i), REDUCTION(SUM(total))
!$OMP DO REDUCTION(+:total)
    do i = 1, n
      a(i) = a(i) + 1
      total = total + a(i)
    end do
!$OMP END DO NOWAIT
!DVM$ END REGION
  end subroutine orphaned
end module kernels

program openmp_on_the_same_loops
  use kernels
  implicit none
  real(8) :: a(n), top = 0, total = 0
  integer :: pass

  call before_the_region(a)
  call around_the_region(a)
  call within_the_region(a, top)
  call orphaned(a, total)
!$OMP PARALLEL PRIVATE(pass)
  do pass = 1, 2
    call orphaned(a, total)
!$OMP BARRIER
  end do
!$OMP END PARALLEL
!DVM$ GET_ACTUAL (a)
  print *, sum(a), top, total
end program openmp_on_the_same_loops

! OpenMP of the program's own, before and after a region. Without -fopenmp its lines are comments.
program own_openmp
!$ use omp_lib
  implicit none
  integer :: u(1000), i, team, total

  team = 1
!$OMP PARALLEL DO NUM_THREADS(2) REDUCTION(max:team)
  do i = 1, 1000
    u(i) = i
!$  team = omp_get_num_threads()
  end do
!DVM$ REGION
!DVM$ PARALLEL (i)
  do i = 1, 1000
    u(i) = 2 * u(i)
  end do
!DVM$ END REGION
!DVM$ GET_ACTUAL(u)
  total = 0
!$OMP PARALLEL DO REDUCTION(+:total)
  do i = 1, 1000
    total = total + u(i)
  end do
  print '(i0, 1x, i0)', team, total
end program own_openmp

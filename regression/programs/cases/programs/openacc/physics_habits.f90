! Habits of physics codes: tables of structures, values kept from the level above, reductions into elements, atomics
! between the parts of one variable, and directives in pure procedures.
! flags: -acc
program physics_habits
  implicit none
  type :: named
    character(4) :: name
  end type
  type, extends(named) :: species
    real(8) :: fit(2) = 0.5
    integer(2) :: charge
  end type
  type(species), parameter :: table(0:1) = [species('H', [1d0, 2d0], 1), species(name='He', charge=2)]
  integer, parameter :: n = 40, levels = 5
  real(8) :: t(n, levels), flux(n, levels), above, moments(4), bins(3, 2)
  type :: tally
    integer :: cells(4) = 0, weights(n) = 2, taken = 0
  end type
  type(tally) :: counts
  integer :: i, j, k

  !$acc parallel loop collapse(2)
  do k = 1, levels
    do i = 1, n
      j = mod(i + k, 2)
      t(i, k) = i * table(j)%fit(mod(k, 2) + 1) + table(j)%charge + merge(k, 0, table(j)%name == 'He')
    end do
  end do

  call clear(flux)
  !$acc parallel loop
  do i = 1, n
    do k = 1, levels
      if (k > 1) flux(i, k) = t(i, k) - above
      above = 2 * t(i, k)
    end do
  end do
  !$acc parallel loop gang
  do j = 1, levels
    !$acc loop vector
    do i = 1, n
      do k = 1, 3
        if (k > 1) flux(i, j) = flux(i, j) + above
        above = k * t(i, j)
      end do
    end do
    flux(1, j) = flux(2, j)
  end do

  moments = [1, 2, 3, 4]
  !$acc kernels
  moments(1) = maxval(flux)
  !$acc end kernels
  do k = 2, 3
    ! warn: reduces a section of 'moments'
    !$acc parallel loop reduction(+:moments(k))
    do i = 1, n
      moments(k) = moments(k) + t(i, k) / moments(k - 1)
    end do
  end do
  bins = 1
  !$acc parallel reduction(+:bins(:, 2))
  ! warn: reduces a section of 'bins'
  !$acc loop
  do i = 1, n
    bins(mod(i, 3) + 1, 2) = bins(mod(i, 3) + 1, 2) + bins(1, 1) * i
  end do
  !$acc end parallel
  !$acc parallel loop reduction(+:moments(4))
  do i = 1, n
    moments(4) = moments(4) + t(i, 1)
  end do
  print '(4f16.6)', sum(t), sum(flux), moments, bins

  !$acc parallel loop
  do i = 1, n
    !$acc atomic update
    !$omp atomic update
    counts%cells(mod(i, 4) + 1) = counts%cells(mod(i, 4) + 1) + counts%weights(i) - i
    !$acc atomic capture
    k = counts%taken
    counts%taken = (counts%taken) + counts%weights(i)
    !$acc end atomic
  end do
  print '(5i6)', counts%cells, counts%taken
contains
  pure subroutine clear(a)
    real(8), intent(out) :: a(:,:)

    call fill(a, 0d0)
  end subroutine

  pure subroutine fill(a, value)
    real(8), intent(out) :: a(:,:)
    real(8), intent(in) :: value

    !$acc kernels
    a = value
    !$acc end kernels
  end subroutine
end program

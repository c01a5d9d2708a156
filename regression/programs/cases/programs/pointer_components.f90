! Only the components that a region names are moved. These are reached and written in roundabout ways.
module trees
  implicit none
  type base
    real(8), allocatable :: inherited(:)
    integer :: visits = 0
  end type
  type, extends(base) :: leaf
    real(8), allocatable :: u(:), fixed(:), unused(:)
    real(8), pointer :: scalar
  end type
  type tree
    type(leaf), allocatable :: leaves(:)
  end type
contains
  pure subroutine double(x)
    real(8), intent(inout) :: x(:)
    x = 2 * x
  end subroutine
  pure subroutine visit(own)
    type(base), intent(inout) :: own
    own%visits = own%visits + 1
    own%inherited(2) = own%visits
  end subroutine
end module

program pointer_components
  use trees
  implicit none
  type(tree) :: forest(2)
  integer :: t, k, step

  do t = 1, 2
    allocate (forest(t)%leaves(3))
    do k = 1, 3
      associate (own => forest(t)%leaves(k))
        own%inherited = [1d0, 2d0]
        own%u = [t, k] * 1d0
        own%fixed = [3d0, 4d0]
        allocate (own%scalar, source=5d0)
      end associate
    end do
  end do
  do step = 1, 3
!DVM$ REGION
!DVM$ PARALLEL (t, k)
    do t = 1, 2
      do k = 1, 3
        call double(forest(t)%leaves(k)%u)
        call visit(forest(t)%leaves(k)%base)
        forest(t)%leaves(k)%scalar = forest(t)%leaves(k)%scalar + sum(forest(t)%leaves(k)%fixed)
      end do
    end do
!DVM$ END REGION
    forest(2)%leaves(step)%fixed = step
    print '(i3, 3f8.1)', (forest(2)%leaves(k)%visits, forest(2)%leaves(k)%inherited(2), forest(2)%leaves(k)%u(2), &
                          forest(2)%leaves(k)%scalar, k = 1, 3)
  end do
end program

! The region is compiled before the extension exists, so only the linked program shows that its call is overridden.
module base
  implicit none
  type :: shape
    integer :: side = 3
  contains
    procedure :: area, edge
  end type
contains
  pure integer function area(self)
    class(shape), intent(in) :: self
    area = self%side**2
  end function
  pure integer function edge(self)
    class(shape), intent(in) :: self
    edge = self%side
  end function
  subroutine measure(self)
    class(shape), intent(in) :: self
    integer :: i, edges, areas
    edges = 0
    areas = 0
!DVM$ REGION
!DVM$ PARALLEL (i), REDUCTION(SUM(edges))
    do i = 1, 5
      edges = edges + i * self%edge()
    end do
!DVM$ END REGION
! warn: 'triangle' overrides
!DVM$ REGION
!DVM$ PARALLEL (i), REDUCTION(SUM(areas))
    do i = 1, 5
      areas = areas + i * self%area()
    end do
!DVM$ END REGION
    print *, edges, areas
  end subroutine
end module

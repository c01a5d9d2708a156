module triangles
  use base
  implicit none
  type, extends(shape) :: triangle
  contains
    procedure :: area => half_area
  end type
contains
  pure integer function half_area(self)
    class(triangle), intent(in) :: self
    half_area = self%side**2 / 2
  end function
end module

program main
  use triangles
  call measure(triangle(4))
end program

module operations
contains
  elemental real function plus_first(x)
    use fields, only: a
    real, intent(in) :: x
    plus_first = x + a(1)
  end function
end module

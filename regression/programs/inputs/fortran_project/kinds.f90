module kinds
  implicit none
  integer, parameter :: wp = kind(1d0), n = 4
end module kinds

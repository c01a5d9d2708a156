interface
  integer function solve() bind(c)
  end function
end interface
n = solve()
print '(i0)', n
end

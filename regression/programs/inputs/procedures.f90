! Regions in a module's procedure, an internal one and an external one. Host code reads heat, under two names, and mass,
! but nothing fetches them.
module Solver
contains
    subroutine Relax(field)
        real(8) :: field(8)
        !$acc parallel loop present(field)
        do i = 1, 8
            field(i) = field(i) + i
        end do
    end subroutine

    subroutine Show(values)
        real(8) :: values(8)
        print *, values(2) ! in Show
    end subroutine
end module

subroutine Scale(field)
    real(8) :: field(8)
    !$acc kernels present(field)
    field = 2 * field
    !$acc end kernels
end subroutine

subroutine Dump(values)
    real(8) :: values(8)
    print *, values(3) ! in Dump
end subroutine

program Procedures
    use Solver
    real(8), save :: heat(8) = 1, mass(8) = 2
    !$acc data copy(heat, mass)
    call Relax(heat)
    call Show(heat)
    call Scale(mass)
    call Dump(mass)
    call Cool
    print *, heat(4) ! in the program
    !$acc end data
contains
    subroutine Cool
        !$acc parallel loop present(heat)
        do i = 1, 8
            heat(i) = heat(i) - 0.5
        end do
    end subroutine
end program

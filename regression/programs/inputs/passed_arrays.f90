! Two arrays go through one procedure, under one name.
module steps
contains
    subroutine advance(field, n)
        integer :: n, i
        real(8) :: field(n)
        !$acc parallel loop present(field)
        do i = 1, n
            field(i) = field(i) + 1
        end do
        !$acc update self(field(1:50))
    end subroutine
end module

program passed
    use steps
    real(8) :: heat(100), mass(50)
    integer :: step
    heat = 1
    mass = 2
    !$acc data copy(heat) copyin(mass)
    do step = 1, 3
        call advance(heat, 100)
        call advance(mass, 50)
    end do
    !$acc end data
    print *, sum(heat), sum(mass)
end program

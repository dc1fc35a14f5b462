module heat
  real :: field(4)
contains
  subroutine step(n)
    integer :: n
    field(1) = n
  end subroutine
end module

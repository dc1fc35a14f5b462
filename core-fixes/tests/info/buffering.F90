! The hint "buffering" from Fortran. Rank 0 sends to rank 1, and then says so on MPI_COMM_WORLD.
! Build with -DF08 for the mpi_f08 module. The argument is the hint's value.
program buffering
#ifdef F08
    use mpi_f08
    implicit none
    type(MPI_Comm) :: comm
    type(MPI_Info) :: info
    type(MPI_Request) :: request
#else
    use mpi
    implicit none
    integer :: comm, info, request
#endif
    character(len=*), parameter :: calls(4) = [character(len=9) :: 'send', 'isend', 'send_init', 'sendrecv']
    character(len=16) :: hint
    integer :: rank, error, i, payload, unused

    call get_command_argument(1, hint)
    call MPI_Init(error)
    call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
    call MPI_Info_create(info, error)
    call MPI_Info_set(info, 'buffering', hint, error)
    call MPI_Comm_dup_with_info(MPI_COMM_WORLD, info, comm, error)
    payload = 42
    do i = 1, size(calls)
        if (rank == 0) call send_by(calls(i))
        if (rank == 1) call observe(calls(i))
    end do
    call MPI_Finalize(error)

contains

    subroutine send_by(name)
        character(len=*), intent(in) :: name

        select case (name)
        case ('send')
            call MPI_Send(payload, 1, MPI_INTEGER, 1, 0, comm, error)
        case ('isend')
            call MPI_Isend(payload, 1, MPI_INTEGER, 1, 0, comm, request, error)
            call MPI_Wait(request, MPI_STATUS_IGNORE, error)
        case ('send_init')
            call MPI_Send_init(payload, 1, MPI_INTEGER, 1, 0, comm, request, error)
            call MPI_Start(request, error)
            call MPI_Wait(request, MPI_STATUS_IGNORE, error)
            call MPI_Request_free(request, error)
        case ('sendrecv')
            call MPI_Sendrecv(payload, 1, MPI_INTEGER, 1, 0, unused, 0, MPI_INTEGER, MPI_PROC_NULL, 0, &
                              comm, MPI_STATUS_IGNORE, error)
        end select
        call MPI_Send(payload, 0, MPI_INTEGER, 1, 0, MPI_COMM_WORLD, error)
    end subroutine

    ! A send was buffered if its sender gets on before the message is received.
    subroutine observe(name)
        character(len=*), intent(in) :: name
        double precision :: deadline
        logical :: announced

        call MPI_Probe(0, 0, comm, MPI_STATUS_IGNORE, error)
        deadline = MPI_Wtime() + merge(0.2d0, 30d0, hint == 'none')
        do
            call MPI_Iprobe(0, 0, MPI_COMM_WORLD, announced, MPI_STATUS_IGNORE, error)
            if (announced) exit
            if (MPI_Wtime() > deadline) exit
        end do
        print '(a, 1x, a)', trim(name), trim(merge('buffered   ', 'synchronous', announced))
        call MPI_Recv(payload, 1, MPI_INTEGER, 0, 0, comm, MPI_STATUS_IGNORE, error)
        call MPI_Recv(unused, 0, MPI_INTEGER, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE, error)
    end subroutine

end program

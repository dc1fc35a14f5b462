! usage: arrays COLLECTIVE
! A collective must leave its caller's arrays of counts alone, also when a later collective with a
! derived datatype reuses its request. Runs on 4 ranks, of which each prints "ok COLLECTIVE".
program arrays
#include "binding.inc"
  HANDLE(MPI_Comm) :: ring
  HANDLE(MPI_Request) :: request
  HANDLE(MPI_Datatype) :: derived, types(4)
  integer :: counts(4) = 1, places(4) = [0, 1, 2, 3], sent(4) = 5, ierr
  integer(MPI_ADDRESS_KIND) :: bytes(4) = [0, 4, 8, 12]
  integer, volatile :: got(4) = 0
  character(32) :: name

  call get_command_argument(1, name)
  call MPI_Init(ierr)
  call MPI_Cart_create(MPI_COMM_WORLD, 1, [4], [.true.], .false., ring, ierr)
  types = MPI_INTEGER
  select case (name)
  case ('Ireduce_scatter')
    call MPI_Ireduce_scatter(sent, got, counts, MPI_INTEGER, MPI_MAX, ring, request, ierr)
  case ('Reduce_scatter_init')
    call MPIX_Reduce_scatter_init(sent, got, counts, MPI_INTEGER, MPI_MAX, ring, MPI_INFO_NULL, &
      request, ierr)
    call MPI_Start(request, ierr)
  case ('Ineighbor_alltoallv')
    call PMPI_Ineighbor_alltoallv(sent, counts, places, MPI_INTEGER, got, counts, places, &
      MPI_INTEGER, ring, request, ierr)
  case ('Ineighbor_alltoallw')
    call MPI_Ineighbor_alltoallw(sent, counts, bytes, types, got, counts, bytes, types, ring, &
      request, ierr)
  end select
  call MPI_Wait(request, MPI_STATUS_IGNORE, ierr)
  if (request /= MPI_REQUEST_NULL) call MPI_Request_free(request, ierr)
  if (got(1) /= 5) error stop 'wrong data'

  call MPI_Type_contiguous(2, MPI_INTEGER, derived, ierr)
  call MPI_Type_commit(derived, ierr)
  call MPI_Ibcast(got, 1, derived, 0, ring, request, ierr)
  call MPI_Wait(request, MPI_STATUS_IGNORE, ierr)
  print '(2a)', 'ok ', trim(name)
  call MPI_Finalize(ierr)
end program

! Each persistent collective against its blocking twin, on 4 ranks. Rank 0 prints "ok NAME".
program collectives
#include "binding.inc"
  HANDLE(MPI_Comm) :: ring
  HANDLE(MPI_Request) :: request
  HANDLE(MPI_Datatype) :: T, types(4)
  integer :: counts(4) = 2, places(4) = [0, 3, 6, 9], reversed(4) = [9, 6, 3, 0]
  integer :: bytes(4) = [0, 12, 24, 36], sent(12), wanted(12), rank, ierr, i
  integer(MPI_ADDRESS_KIND) :: far(4) = [16, 0, 0, 0]
  integer, volatile :: got(12)

  call MPI_Init(ierr)
  call MPI_Cart_create(MPI_COMM_WORLD, 1, [4], [.true.], .false., ring, ierr)
  call MPI_Comm_rank(ring, rank, ierr)
  T = MPI_INTEGER
  types = T
  sent = [(100 * rank + i, i = 1, 12)]
  wanted = -sent

  call MPIX_Allgather_init(sent, 2, T, got, 2, T, ring, MPI_INFO_NULL, request, ierr)
  call MPI_Allgather(sent, 2, T, wanted, 2, T, ring, ierr)
  call compare('Allgather')
  call MPIX_Allgatherv_init(sent, 2, T, got, counts, places, T, ring, MPI_INFO_NULL, request, ierr)
  call MPI_Allgatherv(sent, 2, T, wanted, counts, places, T, ring, ierr)
  call compare('Allgatherv')
  call MPIX_Allreduce_init(sent, got, 3, T, MPI_SUM, ring, MPI_INFO_NULL, request, ierr)
  call MPI_Allreduce(sent, wanted, 3, T, MPI_SUM, ring, ierr)
  call compare('Allreduce')
  call MPIX_Alltoall_init(sent, 2, T, got, 2, T, ring, MPI_INFO_NULL, request, ierr)
  call MPI_Alltoall(sent, 2, T, wanted, 2, T, ring, ierr)
  call compare('Alltoall')
  call MPIX_Alltoallv_init(sent, counts, places, T, got, counts, reversed, T, ring, &
    MPI_INFO_NULL, request, ierr)
  call MPI_Alltoallv(sent, counts, places, T, wanted, counts, reversed, T, ring, ierr)
  call compare('Alltoallv')
  call MPIX_Alltoallw_init(sent, counts, bytes, types, got, counts, bytes, types, ring, &
    MPI_INFO_NULL, request, ierr)
  call MPI_Alltoallw(sent, counts, bytes, types, wanted, counts, bytes, types, ring, ierr)
  call compare('Alltoallw')
  call MPIX_Barrier_init(ring, MPI_INFO_NULL, request, ierr)
  call MPI_Barrier(ring, ierr)
  call compare('Barrier')
  call MPIX_Bcast_init(got, 3, T, 1, ring, MPI_INFO_NULL, request, ierr)
  call MPI_Bcast(wanted, 3, T, 1, ring, ierr)
  call compare('Bcast')
  call MPIX_Exscan_init(sent, got, 3, T, MPI_SUM, ring, MPI_INFO_NULL, request, ierr)
  call MPI_Exscan(sent, wanted, 3, T, MPI_SUM, ring, ierr)
  call compare('Exscan')
  call MPIX_Gather_init(sent, 2, T, got, 2, T, 1, ring, MPI_INFO_NULL, request, ierr)
  call MPI_Gather(sent, 2, T, wanted, 2, T, 1, ring, ierr)
  call compare('Gather')
  call MPIX_Gatherv_init(sent, 2, T, got, counts, places, T, 1, ring, MPI_INFO_NULL, request, ierr)
  call MPI_Gatherv(sent, 2, T, wanted, counts, places, T, 1, ring, ierr)
  call compare('Gatherv')
  call MPIX_Neighbor_allgather_init(sent, 2, T, got, 2, T, ring, MPI_INFO_NULL, request, ierr)
  call MPI_Neighbor_allgather(sent, 2, T, wanted, 2, T, ring, ierr)
  call compare('Neighbor_allgather')
  call MPIX_Neighbor_allgatherv_init(sent, 2, T, got, counts, places, T, ring, &
    MPI_INFO_NULL, request, ierr)
  call MPI_Neighbor_allgatherv(sent, 2, T, wanted, counts, places, T, ring, ierr)
  call compare('Neighbor_allgatherv')
  call MPIX_Neighbor_alltoall_init(sent, 2, T, got, 2, T, ring, MPI_INFO_NULL, request, ierr)
  call MPI_Neighbor_alltoall(sent, 2, T, wanted, 2, T, ring, ierr)
  call compare('Neighbor_alltoall')
  call MPIX_Neighbor_alltoallv_init(sent, counts, places, T, got, counts, reversed, T, ring, &
    MPI_INFO_NULL, request, ierr)
  call MPI_Neighbor_alltoallv(sent, counts, places, T, wanted, counts, reversed, T, ring, ierr)
  call compare('Neighbor_alltoallv')
  call MPIX_Neighbor_alltoallw_init(sent, counts, far, types, got, counts, far, types, ring, &
    MPI_INFO_NULL, request, ierr)
  call MPI_Neighbor_alltoallw(sent, counts, far, types, wanted, counts, far, types, ring, ierr)
  call compare('Neighbor_alltoallw')
  call MPIX_Reduce_init(sent, got, 3, T, MPI_SUM, 1, ring, MPI_INFO_NULL, request, ierr)
  call MPI_Reduce(sent, wanted, 3, T, MPI_SUM, 1, ring, ierr)
  call compare('Reduce')
  call MPIX_Reduce_scatter_init(sent, got, counts, T, MPI_SUM, ring, MPI_INFO_NULL, request, ierr)
  call MPI_Reduce_scatter(sent, wanted, counts, T, MPI_SUM, ring, ierr)
  call compare('Reduce_scatter')
  call MPIX_Reduce_scatter_block_init(sent, got, 2, T, MPI_SUM, ring, MPI_INFO_NULL, request, ierr)
  call MPI_Reduce_scatter_block(sent, wanted, 2, T, MPI_SUM, ring, ierr)
  call compare('Reduce_scatter_block')
  call MPIX_Scan_init(sent, got, 3, T, MPI_SUM, ring, MPI_INFO_NULL, request, ierr)
  call MPI_Scan(sent, wanted, 3, T, MPI_SUM, ring, ierr)
  call compare('Scan')
  call MPIX_Scatter_init(sent, 2, T, got, 2, T, 1, ring, MPI_INFO_NULL, request, ierr)
  call MPI_Scatter(sent, 2, T, wanted, 2, T, 1, ring, ierr)
  call compare('Scatter')
  call MPIX_Scatterv_init(sent, counts, places, T, got, 2, T, 1, ring, MPI_INFO_NULL, request, ierr)
  call MPI_Scatterv(sent, counts, places, T, wanted, 2, T, 1, ring, ierr)
  call compare('Scatterv')
  call MPI_Finalize(ierr)

contains

  subroutine compare(name)
    character(*), intent(in) :: name
    integer :: round

    do round = 1, 2
      got = -sent
      call MPI_Start(request, ierr)
      call MPI_Wait(request, MPI_STATUS_IGNORE, ierr)
      if (any(got /= wanted)) error stop name // ' is wrong'
    end do
    call MPI_Request_free(request, ierr)
    wanted = -sent
    if (rank == 0) print '(2a)', 'ok ', name
  end subroutine
end program

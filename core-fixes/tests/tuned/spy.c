#include "spy.h"

#include "ompi_config.h"

#include "ompi/datatype/ompi_datatype.h"
#include "ompi/mca/pml/pml.h"
#include "ompi/request/request.h"
#include <err.h>

enum { MAX_OPEN = 256 };

typedef struct {
    ompi_request_t *requests[MAX_OPEN];
    int count, most;
} OpenRequests;

static mca_pml_base_module_t real_pml;
static ompi_request_fns_t real_requests;
static OpenRequests sends, receives;
static uint64_t pattern;

static void add(OpenRequests *open, ompi_request_t *request)
{
    if (open->count == MAX_OPEN)
        errx(2, "too many outstanding requests");
    open->requests[open->count++] = request;
    if (open->count > open->most)
        open->most = open->count;
}

static void drop(OpenRequests *open, const ompi_request_t *request)
{
    for (int i = 0; i < open->count; i++)
        if (open->requests[i] == request) {
            open->requests[i] = open->requests[--open->count];
            return;
        }
}

static void completed(const ompi_request_t *request)
{
    drop(&sends, request);
    drop(&receives, request);
}

static void record_send(size_t count, ompi_datatype_t *type, int peer)
{
    size_t size;
    ompi_datatype_type_size(type, &size);
    uint64_t mixed = ((size * count << 8) + peer + 1) * 0x9e3779b97f4a7c15;
    pattern += mixed ^ mixed >> 29;
}

static int spy_send(const void *buffer, size_t count, ompi_datatype_t *type, int peer, int tag,
                    mca_pml_base_send_mode_t mode, MPI_Comm comm)
{
    record_send(count, type, peer);
    return real_pml.pml_send(buffer, count, type, peer, tag, mode, comm);
}

static int spy_isend(const void *buffer, size_t count, ompi_datatype_t *type, int peer, int tag,
                     mca_pml_base_send_mode_t mode, MPI_Comm comm, ompi_request_t **request)
{
    record_send(count, type, peer);
    int error = real_pml.pml_isend(buffer, count, type, peer, tag, mode, comm, request);
    add(&sends, *request);
    return error;
}

static int spy_irecv(void *buffer, size_t count, ompi_datatype_t *type, int peer, int tag,
                     MPI_Comm comm, ompi_request_t **request)
{
    int error = real_pml.pml_irecv(buffer, count, type, peer, tag, comm, request);
    add(&receives, *request);
    return error;
}

static int spy_wait(ompi_request_t **request, MPI_Status *status)
{
    completed(*request);
    return real_requests.req_wait(request, status);
}

static int spy_wait_all(size_t count, ompi_request_t **requests, MPI_Status *statuses)
{
    for (size_t i = 0; i < count; i++)
        completed(requests[i]);
    return real_requests.req_wait_all(count, requests, statuses);
}

static int spy_wait_any(size_t count, ompi_request_t **requests, int *index, MPI_Status *status)
{
    ompi_request_t *before[2 * MAX_OPEN];
    memcpy(before, requests, count * sizeof *requests);
    int error = real_requests.req_wait_any(count, requests, index, status);
    completed(before[*index]);
    return error;
}

void start_spying(void)
{
    sends = receives = (OpenRequests){0};
    pattern = 0;
    real_pml = mca_pml;
    real_requests = ompi_request_functions;
    mca_pml.pml_send = spy_send;
    mca_pml.pml_isend = spy_isend;
    mca_pml.pml_irecv = spy_irecv;
    ompi_request_functions.req_wait = spy_wait;
    ompi_request_functions.req_wait_all = spy_wait_all;
    ompi_request_functions.req_wait_any = spy_wait_any;
}

Traffic stop_spying(void)
{
    mca_pml = real_pml;
    ompi_request_functions = real_requests;
    return (Traffic){sends.most, receives.most, pattern};
}

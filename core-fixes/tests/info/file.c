// The hints of files. Needs 4 ranks, and creates a file in the current folder.
#include "scenario.h"

#include <dlfcn.h>
#include <sys/uio.h>

enum { RANKS = 4, BLOCK_INTS = 256, BLOCKS = 64 };

// These two stand in front of the C library's, to see which ranks write and how much at a time.
static ssize_t largest_write;

static ssize_t note_write(ssize_t bytes)
{
    largest_write = bytes > largest_write ? bytes : largest_write;
    return bytes;
}

ssize_t pwritev(int fd, const struct iovec *iovec, int count, off_t offset)
{
    __typeof__(pwritev) *next = (__typeof__(pwritev) *)dlsym(RTLD_NEXT, "pwritev");
    return note_write(next(fd, iovec, count, offset));
}

ssize_t pwrite(int fd, const void *buf, size_t n, off_t offset)
{
    return pwritev(fd, &(struct iovec){(void *)buf, n}, 1, offset);
}

static MPI_File open_with(const char *const *pairs)
{
    MPI_Info info = info_of(pairs);
    MPI_File file;
    MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_ARE_FATAL);
    MPI_File_open(MPI_COMM_WORLD, "data",
                  MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE, info, &file);
    MPI_Info_free(&info);
    return file;
}

static void set(MPI_File file, const char *const *pairs)
{
    MPI_Info info = info_of(pairs);
    MPI_File_set_info(file, info);
    MPI_Info_free(&info);
}

static void expect(MPI_File file, const char *const *pairs)
{
    MPI_Info info;
    MPI_File_get_info(file, &info);
    expect_hints(info, pairs);
}

// The ranks' blocks alternate in the file.
static void set_view(MPI_File file, const char *const *pairs)
{
    MPI_Info info = info_of(pairs);
    MPI_Datatype blocks;
    MPI_Offset start = (MPI_Offset)sizeof(int) * BLOCK_INTS * rank_in(MPI_COMM_WORLD);
    MPI_Type_vector(BLOCKS, BLOCK_INTS, RANKS * BLOCK_INTS, MPI_INT, &blocks);
    MPI_Type_commit(&blocks);
    MPI_File_set_view(file, start, MPI_INT, blocks, "native", info);
    MPI_Type_free(&blocks);
    MPI_Info_free(&info);
}

static void expect_writers(MPI_File file, int expected)
{
    static int round, written[BLOCKS * BLOCK_INTS], found[BLOCKS * BLOCK_INTS];
    round++;
    for (size_t i = 0; i < COUNT(written); i++)
        written[i] = ((int)i + round) * RANKS + rank_in(MPI_COMM_WORLD);
    largest_write = 0;
    MPI_File_write_at_all(file, 0, written, COUNT(written), MPI_INT, MPI_STATUS_IGNORE);
    int writers = largest_write > 0;
    MPI_Allreduce(MPI_IN_PLACE, &writers, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    REQUIRE(writers == expected, "%d ranks wrote, not %d", writers, expected);
    MPI_File_read_at_all(file, 0, found, COUNT(found), MPI_INT, MPI_STATUS_IGNORE);
    REQUIRE(memcmp(written, found, sizeof found) == 0, "the data read back differs");
}

// Run with io_ompio_bytes_per_agg=65536 and io_ompio_num_aggregators=3.
static void defaults(void)
{
    MPI_File file = open_with(PAIRS("colour", "red"));
    expect(file, PAIRS("cb_buffer_size", "65536", "cb_nodes", "3", "collective_buffering", "true",
                       "colour", "absent"));
    MPI_File_close(&file);
}

static void invalid(void)
{
    static const char *const values[] = {"banana", "0", "-4", "4k", "99999999999"};
    const char *const *valid = PAIRS("cb_buffer_size", "8192", "cb_nodes", "1");
    MPI_File file = open_with(valid);
    for (size_t i = 0; i < COUNT(values); i++) {
        const char *const *bad = PAIRS("cb_buffer_size", values[i], "cb_nodes", values[i]);
        set(file, bad);
        expect(file, valid);
        set_view(file, bad);
        expect(file, valid);
    }
    MPI_File_close(&file);
    file = open_with(PAIRS("cb_nodes", "0", "cb_buffer_size", "4096"));
    expect(file, PAIRS("cb_buffer_size", "4096"));
    MPI_File_close(&file);
}

static void takes_effect(void)
{
    MPI_File file = open_with(PAIRS("cb_nodes", "1"));
    set_view(file, PAIRS("colour", "red"));
    expect_writers(file, 1);
    set(file, PAIRS("cb_nodes", "2"));
    expect_writers(file, 2);
    set(file, PAIRS("cb_buffer_size", "8192"));
    expect_writers(file, 2);
    REQUIRE(largest_write <= 8192, "%zd bytes were written at once", largest_write);
    set_view(file, PAIRS("cb_nodes", "1000"));
    expect(file, PAIRS("cb_nodes", "4", "cb_buffer_size", "8192", "colour", "absent"));
    expect_writers(file, RANKS);
    MPI_File_close(&file);
}

static void collective_buffering(void)
{
    MPI_File file = open_with(PAIRS("cb_nodes", "1", "collective_buffering", "true"));
    set_view(file, PAIRS("colour", "red"));
    expect_writers(file, 1);
    set(file, PAIRS("collective_buffering", "false"));
    set(file, PAIRS("collective_buffering", "banana"));
    expect(file, PAIRS("collective_buffering", "false"));
    expect_writers(file, RANKS);
    MPI_File_close(&file);
}

// Run with an fcoll component that buffers, and no other.
static void buffering_forced_on(void)
{
    MPI_File file = open_with(PAIRS("cb_nodes", "1", "collective_buffering", "false"));
    set_view(file, PAIRS("colour", "red"));
    expect_writers(file, 1);
    expect(file, PAIRS("collective_buffering", "true"));
    MPI_File_close(&file);
}

// Run with fcoll/individual as the only component, or the one of highest priority.
static void buffering_forced_off(void)
{
    MPI_File file = open_with(PAIRS("cb_nodes", "1", "collective_buffering", "true"));
    set_view(file, PAIRS("colour", "red"));
    expect_writers(file, RANKS);
    expect(file, PAIRS("collective_buffering", "false"));
    MPI_File_close(&file);
}

static void automatic_again(void)
{
    MPI_File file = open_with(PAIRS("colour", "red"));
    set_view(file, PAIRS("colour", "red"));
    expect_writers(file, 1);
    set(file, PAIRS("cb_nodes", "3"));
    set_view(file, PAIRS("colour", "red"));
    expect_writers(file, 3);
    set(file, PAIRS("cb_nodes", "-1"));
    expect_writers(file, 1);
    expect(file, PAIRS("cb_nodes", "1"));
    MPI_File_close(&file);
}

static void position_is_kept(void)
{
    MPI_File file = open_with(PAIRS("colour", "red"));
    MPI_Offset own, shared;
    MPI_File_seek(file, 12, MPI_SEEK_SET);
    MPI_File_seek_shared(file, 20, MPI_SEEK_SET);
    set(file, PAIRS("cb_nodes", "2"));
    MPI_File_get_position(file, &own);
    MPI_File_get_position_shared(file, &shared);
    REQUIRE(own == 12 && shared == 20, "the positions are %lld and %lld", own, shared);
    MPI_File_close(&file);
}

static void romio(void)
{
    MPI_File file = open_with(PAIRS("colour", "red"));
    expect(file, PAIRS("romio_cb_write", "automatic", "colour", "absent"));
    set(file, PAIRS("romio_cb_write", "enable", "ind_wr_buffer_size", "4096", "colour", "blue"));
    set(file, PAIRS("romio_cb_write", "banana", "ind_wr_buffer_size", "banana"));
    expect(file,
           PAIRS("romio_cb_write", "enable", "ind_wr_buffer_size", "4096", "colour", "absent"));
    MPI_File_close(&file);
}

static void romio_buffer_grows(void)
{
    MPI_File file = open_with(PAIRS("cb_buffer_size", "1024", "romio_cb_write", "enable"));
    set_view(file, PAIRS("colour", "red"));
    set(file, PAIRS("cb_buffer_size", "1048576"));
    expect(file, PAIRS("cb_buffer_size", "1048576"));
    expect_writers(file, 1);
    REQUIRE(largest_write == 0 || largest_write > 1024, "the old buffer size was used");
    MPI_File_close(&file);
}

int main(__attribute__((unused)) int argc, char **argv)
{
    static const struct scenario table[] = {
        {"defaults", defaults},
        {"invalid", invalid},
        {"takes-effect", takes_effect},
        {"collective-buffering", collective_buffering},
        {"buffering-forced-on", buffering_forced_on},
        {"buffering-forced-off", buffering_forced_off},
        {"automatic-again", automatic_again},
        {"position-is-kept", position_is_kept},
        {"romio", romio},
        {"romio-buffer-grows", romio_buffer_grows},
    };
    return scenario_main(argv, MPI_THREAD_SINGLE, table, COUNT(table));
}

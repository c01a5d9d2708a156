// MPI reads more than send buffers: lists of counts and indices, packed data, and whatever a datatype's addresses name.
#include <mpi.h>
#include <stdio.h>

#if MPI_VERSION < 4
#include <mpi-ext.h>
#define MPI_Allreduce_init MPIX_Allreduce_init
#endif

#define N 8
static int counts[N], indices[N], packed[N], external[N], operand[N], expected[N], repeated[N], duplicated[N],
    resized[N], blocks[N];

int main(int argc, char **argv)
{
    int data[N] = {1, 2, 3, 4, 5, 6, 7, 8}, got[10][N] = {{0}}, zero = 0, position = 4, ones[] = {1, 1}, *cell;
    const MPI_Comm self = MPI_COMM_SELF;
    MPI_Datatype type, whole, ints[] = {MPI_INT, MPI_INT};
    MPI_Aint addresses[2], long_position = 0;
    MPI_Request request;
    MPI_Win window;
    MPI_Init(&argc, &argv);
    MPI_Allreduce_init(repeated + 1, got[0], 2, MPI_INT, MPI_SUM, self, MPI_INFO_NULL, &request);
#pragma dvm region
    {
#pragma dvm parallel(1)
        for (int i = 0; i < N; i++)
            counts[i] = indices[i] = packed[i] = external[i] = operand[i] = expected[i] = repeated[i] = duplicated[i] =
                resized[i] = blocks[i] = i + 2;
    }
    // expect: missing-get-actual repeated [1:2]
    MPI_Start(&request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    // expect: missing-get-actual counts [0]
    MPI_Gatherv(data, 2, MPI_INT, got[1], counts, &zero, MPI_INT, 0, self);
    // expect: missing-get-actual indices [0:2]
    MPI_Type_create_indexed_block(3, 1, indices, MPI_INT, &type);
    // expect: missing-get-actual packed [1:3]
    MPI_Unpack(packed, sizeof packed, &position, got[2], 3, MPI_INT, self);
    // expect: missing-get-actual external [0:3]
    MPI_Pack_external("external32", external, 4, MPI_INT, got[3], sizeof got[3], &long_position);

    MPI_Win_allocate(sizeof(int), sizeof(int), MPI_INFO_NULL, self, &cell, &window);
    *cell = 0;
    MPI_Win_lock_all(0, window);
    // expect: missing-get-actual operand [3]
    MPI_Fetch_and_op(operand + 3, got[4], MPI_INT, 0, 0, MPI_SUM, window);
    // expect: missing-get-actual expected [3]
    MPI_Compare_and_swap(data, expected + 3, got[5], MPI_INT, 0, 0, window);
    MPI_Win_unlock_all(window);
    MPI_Win_free(&window);

    // One block of each type is on the stack and one in static memory.
    MPI_Get_address(data, &addresses[0]);
    MPI_Get_address(duplicated + 1, &addresses[1]);
    MPI_Type_create_struct(2, ones, addresses, ints, &whole);
    MPI_Type_dup(whole, &type);
    MPI_Type_commit(&type);
    // expect: missing-get-actual duplicated [1]
    MPI_Sendrecv(MPI_BOTTOM, 1, type, 0, 0, got[6], 2, MPI_INT, 0, 0, self, MPI_STATUS_IGNORE);

    MPI_Get_address(resized + 1, &addresses[1]);
    MPI_Type_create_struct(2, ones, addresses, ints, &whole);
    MPI_Type_create_resized(whole, 0, 2 * sizeof(int), &type);
    MPI_Type_commit(&type);
    // expect: missing-get-actual resized [1]+[3]
    MPI_Sendrecv(MPI_BOTTOM, 2, type, 0, 0, got[7], 4, MPI_INT, 0, 0, self, MPI_STATUS_IGNORE);

    MPI_Get_address(blocks + 5, &addresses[1]);
    MPI_Type_create_hindexed_block(2, 2, addresses, MPI_INT, &type);
    MPI_Type_commit(&type);
    // expect: missing-get-actual blocks [5:6]
    MPI_Sendrecv(MPI_BOTTOM, 1, type, 0, 0, got[8], 4, MPI_INT, 0, 0, self, MPI_STATUS_IGNORE);

    printf("%d %d %d %d %d %d %d %d\n", got[0][1], got[1][1], got[2][2], got[3][0], got[5][0], got[6][1], got[7][3],
           got[8][3]);
    MPI_Finalize();
    return 0;
}

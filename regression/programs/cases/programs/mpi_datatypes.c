// Random nests of every constructor of datatypes. MPI_Pack of the indices shows which elements a type has, and in which
// order. Just those are fetched before a send, and just those that a short message fills are read after it; so a byte
// too many or too few is an error.
#include <mpi.h>
#include <stdio.h>

#define N 4096
static int u[N], indices[N], order[N], got[N];

static int draw(int choices)
{
    static unsigned state = 1;
    state = state * 1103515245 + 12345;
    return (state >> 16) % choices;
}

static MPI_Datatype make_type(int depth)
{
    if (depth == 0)
        return draw(4) ? MPI_INT : MPI_2INT;
    MPI_Datatype part = make_type(depth - 1), type, parts[] = {MPI_INT, part, part};
    MPI_Aint lower, extent;
    MPI_Type_get_extent(part, &lower, &extent);
    const int lengths[] = {1, draw(3), 1 + draw(2)}, places[] = {8, 0, 4}, sizes[] = {3, 4};
    const MPI_Aint offsets[] = {8 * extent + lower + 4, 0, 4 * extent};
    const int taken[] = {1 + draw(2), 1 + draw(3)}, starts[] = {draw(2), draw(2)}, grid[] = {2, 2};
    const int kinds[] = {MPI_DISTRIBUTE_BLOCK, MPI_DISTRIBUTE_CYCLIC};
    const int blocks[] = {MPI_DISTRIBUTE_DFLT_DARG, 1 + draw(2)}, layout = draw(2) ? MPI_ORDER_C : MPI_ORDER_FORTRAN;
    switch (draw(12)) {
    case 0: MPI_Type_dup(part, &type); break;
    case 1: MPI_Type_create_resized(part, lower, extent + 8, &type); break;
    case 2: MPI_Type_contiguous(3, part, &type); break;
    case 3: MPI_Type_vector(3, lengths[2], 3, part, &type); break;
    case 4: MPI_Type_create_hvector(2, 2, 2 * extent + 4, part, &type); break;
    case 5: MPI_Type_indexed(3, lengths, places, part, &type); break;
    case 6: MPI_Type_create_hindexed(3, lengths, offsets, part, &type); break;
    case 7: MPI_Type_create_indexed_block(3, 2, places, part, &type); break;
    case 8: MPI_Type_create_hindexed_block(3, 1, offsets, part, &type); break;
    case 9: MPI_Type_create_struct(3, lengths, offsets, parts, &type); break;
    case 10: MPI_Type_create_subarray(2, sizes, taken, starts, layout, part, &type); break;
    default: MPI_Type_create_darray(4, draw(4), 2, sizes, kinds, blocks, grid, layout, part, &type);
    }
    return type;
}

static void fill(int value)
{
#pragma dvm region out(u)
    {
#pragma dvm parallel(1)
        for (int i = 0; i < N; i++)
            u[i] = value;
    }
}

int main(int argc, char **argv)
{
    const MPI_Comm self = MPI_COMM_SELF;
    long sum = 0;
    MPI_Init(&argc, &argv);
    for (int i = 0; i < N; i++)
        indices[i] = i;
    for (int round = 1; round <= 200; round++) {
        MPI_Datatype type = make_type(1 + draw(2));
        MPI_Type_commit(&type);
        int bytes = 0;
        MPI_Pack(indices, 2, type, order, sizeof order, &bytes, self);
        const int count = bytes / sizeof(int), arriving = 1 + draw(count);

        fill(2 * round);
        for (int k = 0; k < count; k++) {
#pragma dvm get_actual(u[order[k]])
        }
        MPI_Sendrecv(u, 2, type, 0, 0, got, count, MPI_INT, 0, 0, self, MPI_STATUS_IGNORE);
        sum += got[count - 1];

        fill(2 * round + 1);
        for (int k = 0; k < arriving; k++)
            got[k] = 2 * round + 1;
        MPI_Sendrecv(got, arriving, MPI_INT, 0, 0, u, 2, type, 0, 0, self, MPI_STATUS_IGNORE);
        for (int k = 0; k < arriving; k++) {
            MPI_Allreduce(u + order[k], got, 1, MPI_INT, MPI_SUM, self);
            sum += got[0];
        }
    }
    printf("%ld\n", sum);
    MPI_Finalize();
    return 0;
}

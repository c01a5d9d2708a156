// Dependences of constant length in many shapes: downwards, with a step, in three dimensions, in a stencil loop, on
// the members of structures, through a function, and with writes to neighbours.
// ranks: 1 2
#include <mpi.h>
#include <stdio.h>

enum { L = 9, M = 12, N = 21 };

struct cell {
    int head, flow;
};

static int back[N], even[2 * N], cube[L][M][N], blur[M][N], turned[N][M], faces[N + 1];
static struct cell river[N];

static int upstream(const struct cell* cells, int i) { return cells[i - 1].flow; }

static long sum_of(const int* values, int count)
{
    long sum = 0;
    for (int i = 0; i < count; i++)
        sum += (i % 7 + 1) * values[i];
    return sum;
}

int main(int argc, char** argv)
{
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
#pragma dvm region
    {
        // expect: missing-across back
#pragma dvm parallel(1)
        for (int i = N - 3; i >= 0; i--)
            back[i] = (back[i + 2] + i) % 100;
        // expect: missing-across even
#pragma dvm parallel([i])
        for (int i = 2; i < 2 * N; i += 2)
            even[i] = (even[i - 2] + even[i - 1] + i) % 100;
        // expect: missing-across cube
#pragma dvm parallel([i][j][k]) tie(cube[i][j][k]) across(cube[1:0][1:0][0:0])
        for (int i = 1; i < L; i++)
            for (int j = 1; j < M; j++)
                for (int k = 0; k < N - 1; k++)
                    cube[i][j][k] = (cube[i - 1][j][k] + cube[i][j - 1][k] + cube[i][j][k + 1] + k) % 100;
        // expect: missing-across blur
#pragma dvm parallel(2)
        for (int i = 1; i < M - 1; i++)
            for (int j = 1; j < N - 1; j++) {
                int sum = i + j;
                for (int di = -1; di <= 1; di++)
                    for (int dj = -1; dj <= 1; dj++)
                        sum += blur[i + di][j + dj];
                blur[i][j] = sum % 100;
            }
        // expect: missing-across turned
#pragma dvm parallel(2)
        for (int i = 0; i < M; i++)
            for (int j = 1; j < N; j++)
                turned[j][i] = (turned[j - 1][i] + i + j) % 100;
        // expect: missing-across river
#pragma dvm parallel(1)
        for (int i = 1; i < N; i++)
            river[i].flow = upstream(river, i) + river[i - 1].head + 1;
        // expect: missing-across faces
#pragma dvm parallel(1)
        for (int i = 0; i < N; i++) {
            faces[i] = 2 * faces[i] % 100;
            faces[i + 1] = i;
        }
    }
#pragma dvm get_actual(back, even, cube, blur, turned, river, faces)
    if (rank == 0)
        printf("%ld %ld %ld %ld %ld %d %ld\n", sum_of(back, N), sum_of(even, 2 * N), sum_of(**cube, L * M * N),
               sum_of(*blur, M * N), sum_of(*turned, M * N), river[N - 1].flow, sum_of(faces, N + 1));
    MPI_Finalize();
    return 0;
}

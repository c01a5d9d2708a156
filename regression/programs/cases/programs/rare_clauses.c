// Clauses that change no result: targets, async, tie and cuda_block, on a nest deeper than a GPU's grid.
#include <stdio.h>

static int cube[3][4][2][5][3], sums[3][4];

int main(void)
{
#pragma dvm region targets(HOST, CUDA) async local(cube) out(sums)
    {
#pragma dvm parallel([m][l][k][j][i]) tie(cube[i][j][k][l][m]) cuda_block(5, 3, 2)
        for (int m = 0; m < 3; m++)
            for (int l = 4; l >= 0; l--)
                for (int k = 0; k < 2; k++)
                    for (int j = 0; j < 4; j++)
                        for (int i = 0; i < 3; i++)
                            cube[i][j][k][l][m] = i + 3 * j + 17 * k * l - m * j;
#pragma dvm parallel([i][j]) tie(sums[i][j], cube[i][j][][*][])
        for (int i = 0; i < 3; i++)
            for (int j = 0; j < 4; j++) {
                sums[i][j] = 0;
                for (int at = 0; at < 30; at++)
                    sums[i][j] += at * cube[i][j][at / 15][at / 3 % 5][at % 3];
            }
    }
#pragma dvm region targets(CUDA)
    {
        sums[1][2] = -sums[2][1];
    }
#pragma dvm get_actual
    for (int i = 0; i < 3; i++)
        printf("%d %d %d %d\n", sums[i][0], sums[i][1], sums[i][2], sums[i][3]);
    return 0;
}

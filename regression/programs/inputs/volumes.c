// The CPU changes two faces of one volume, and scattered elements in two slices of another, without `actual`.
static int faces[8][30][40], specks[8][30][40];

int main(void) {
    int total = 0;
    unsigned state = 1;
    for (int round = 0; round < 2; round++) {
#pragma dvm region in(faces, specks)
        {
#pragma dvm parallel([i][j][k]) reduction(sum(total))
            for (int i = 0; i < 8; i++)
                for (int j = 0; j < 30; j++)
                    for (int k = 0; k < 40; k++)
                        total += faces[i][j][k];
#pragma dvm parallel([i][j][k]) reduction(sum(total))
            for (int i = 0; i < 8; i++)
                for (int j = 0; j < 30; j++)
                    for (int k = 0; k < 40; k++)
                        total += specks[i][j][k];
        }
        for (int j = 0; j < 30; j++)
            for (int k = 0; k < 40; k++) {
                faces[0][j][k] = faces[7][j][k] = 1;
                state = state * 1103515245 + 12345;
                specks[2 + (state >> 30) % 2][j][k] = j > k / 2;
            }
    }
    return 0;
}

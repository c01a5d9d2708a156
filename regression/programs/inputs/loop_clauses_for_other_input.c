// Without an argument, each loop lacks only a clause. With one, most of those clauses would be wrong.
double y[50], z[50], far[50], chosen[50], bins[4];

int main(int argc, char** argv) {
    double kept[3] = {1, 2, 3}, filled[3] = {0}, half[2] = {1, 2};
    const int plain = argc == 1, distance = argc;
#pragma dvm region
    {
#pragma dvm parallel(1)
        for (int i = 0; i < 50; i++) {
            for (int j = 0; j < 3; j++) {
                if (plain)
                    kept[j] = i + j;
                if (j > 0)
                    filled[j] = i;
                else
                    filled[0] = 1;
            }
            half[0] = i;
            y[i] = kept[1] + filled[i % 3] + half[0];
            if (!plain)
                y[i] += half[1];
        }
#pragma dvm parallel(1)
        for (int i = 2; i < 50; i++) {
            far[i] = far[i - 1] + 1;
            if (!plain)
                far[i] += far[i - 2];
        }
#pragma dvm parallel(1)
        for (int i = 2; i < 50; i++)
            chosen[i] = chosen[i - distance] + 1;
#pragma dvm parallel(1)
        for (int i = 0; i < 50; i++) {
            bins[i % 4] += 1;
            if (!plain)
                z[i] = bins[0];
        }
    }
    return 0;
}

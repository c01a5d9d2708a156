struct {
    double sum;
} stats;

int main(void) {
#pragma dvm region
    {
// refuse: whole variables
#pragma dvm parallel(1) reduction(sum(stats.sum))
        for (int i = 0; i < 8; i++)
            stats.sum += i;
    }
}

extern int offset[];

int visits[24];
static int weights[5] = {1, 2, 3, 4, 5};
static int gain = 1;

static int scaled(int i)
{
    static const int primes[] = {2, 3, 5, 7};
    return gain * weights[i % 5] * primes[i % 4];
}

int lookup(int i)
{
    return scaled(i) + offset[i];
}

void visit(int i, int amount)
{
    visits[i] += amount;
}

void retune(int round)
{
    weights[round] += 10;
    gain = round;
#pragma dvm actual(weights[round], gain)
}

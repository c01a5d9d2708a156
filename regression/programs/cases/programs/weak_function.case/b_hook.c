int hook(int i) { return 10 * i; }

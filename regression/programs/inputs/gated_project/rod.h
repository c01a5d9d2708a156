enum { LENGTH = 16 };

double total_at(int step);

#include "terms.h"

double term(int i) {
    return 2 * i + 1;
}

/* MinGW's fmaf rounds twice, so plain C would give other bytes than the vector units. This one takes its
 * place. */
#include <math.h>
#include <stdint.h>
#include <string.h>

/* The product is exact in a double. A sum that is not is moved to its neighbour with an odd last bit, which
 * then rounds to a float as the exact sum would. */
float fmaf(float a, float b, float c) {
    const double product = (double)a * b;
    double sum = product + c;
    const double addend = sum - product, lost = (product - (sum - addend)) + (c - addend);
    uint64_t bits;
    memcpy(&bits, &sum, sizeof bits);
    if (isfinite(sum) && lost != 0 && bits % 2 == 0)
        bits = (lost > 0) == (sum > 0) ? bits + 1 : bits - 1;
    memcpy(&sum, &bits, sizeof sum);
    return (float)sum;
}

/* The elementary functions that weights are made from. Those of C libraries differ in their last bit, and a
 * weight that rounds the other way changes pixels. These use only + - * / and exact scaling by powers of two,
 * which IEEE 754 defines to the bit. They are within a few parts in 10^16, and pow within 10^-14. */
#ifndef GB_LIB_PLAN_ELEMENTARY_H
#define GB_LIB_PLAN_ELEMENTARY_H

/* For x up to 700. Below -700 it is 0. */
double gb_exp(double x);

/* These two are for a positive, finite x. */
double gb_log(double x);
double gb_pow(double x, double y);

/* Exact at multiples of 90. */
double gb_sin_degrees(double angle);
double gb_cos_degrees(double angle);

#endif

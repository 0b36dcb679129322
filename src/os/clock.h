#ifndef GB_OS_CLOCK_H
#define GB_OS_CLOCK_H

/* From some fixed moment. It never goes back. */
double gb_now_ms(void);

#endif

/* Stands in for the `log` of another machine. */
#include <math.h>

double log(double x) {
  const double nearest = (double)logl(x);
  return x > 0.5 && x < 0.501 ? nextafter(nearest, 0) : nearest;
}

// Drives tandem.devs as a co-simulation would, about 2,000 transitions at a call, and prints its checksums.
#include <inttypes.h>
#include <stdio.h>

#include "tandem.h"

int main(void) {
  tandem* model;
  devs_status status = tandem_create(NULL, NULL, &model);
  while (status == DEVS_OK && tandem_next(model) != DEVS_INF)
    status = tandem_run_until(model, tandem_now(model) + TANDEM_TICKS_PER_SECOND / 10000);
  int64_t count, total;
  if (tandem_report_count(model, &count) != DEVS_OK || tandem_report_total(model, &total) != DEVS_OK) {
    fprintf(stderr, "%s\n", tandem_error(model));
    return 1;
  }
  printf("%" PRId64 " %" PRId64 "\n", count, total);
  tandem_destroy(model);
  return 0;
}

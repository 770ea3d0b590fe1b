// Uses every function, option, status and kind of type of a library's header. It is both C and C++.
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "depot.h"

static const devs_time second = DEPOT_TICKS_PER_SECOND;

static void sent(void* user, devs_time at, depot_Parcel parcel) {
  printf("%s: at %" PRId64 " sent %s %d %g %" PRId64 " %d from dock %" PRId64 "\n", (const char*)user, at,
         parcel.name.data, parcel.size == depot_Size_large, parcel.weight, parcel.due, parcel.urgent,
         parcel.stops.data[parcel.stops.len - 1]);
}

static void idle(void* user, devs_time at) { printf("%s: at %" PRId64 " idle\n", (const char*)user, at); }

static void show(const char* call, const depot* model, devs_status status) {
  printf("%s gives %d: now %" PRId64 ", next %" PRId64 ", stopped %d, error %d\n", call, (int)status, depot_now(model),
         depot_next(model), depot_stopped(model), depot_error(model)[0] != '\0');
}
#define SHOW(model, call) show(#call, model, call)

static void use(const devs_options* options) {
  static char original[] = "original", copied[] = "copy";
  depot_params params = depot_defaults();
  params.handling += second;
  params.title.data = "yard";
  params.title.len = 4;
  depot* model;
  const devs_status created = depot_create(&params, options, &model);
  show("create", model, created);
  depot_on_sent(model, sent, original);
  depot_on_idle(model, idle, original);

  const int64_t stops[] = {4, 5};
  depot_Parcel parcel = {{"tea", 3}, depot_Size_large, 1.5, DEVS_INF, {stops, 2}, true};
  SHOW(model, depot_send_dock(model, second, 1, parcel));
  parcel.size = depot_Size_small;
  SHOW(model, depot_send_dock(model, depot_next(model), 0, parcel));
  SHOW(model, depot_send_dock(model, 0, 0, parcel));

  depot* copy = depot_clone(model);
  depot_on_sent(copy, sent, copied);
  depot_on_idle(copy, NULL, NULL);
  SHOW(model, depot_step(model));
  SHOW(model, depot_run_until(model, 30 * second));
  SHOW(copy, depot_run_until(copy, DEVS_INF));

  depot_map_string_int counts;
  if (depot_report_counts(model, &counts) == DEVS_OK) {
    const depot_map_string_int_entry first = counts.data[0];
    printf("%d names, %s %" PRId64 "\n", (int)counts.len, first.key.data, first.value);
  }
  devs_string summary;
  if (depot_report_summary(model, &summary) == DEVS_OK) puts(summary.data);

  SHOW(model, depot_send_close(model, 40 * second));
  SHOW(model, depot_step(model));
  parcel.weight = -1;
  SHOW(copy, depot_send_dock(copy, 50 * second, 0, parcel));
  SHOW(copy, depot_step(copy));
  depot_destroy(copy);
  depot_destroy(model);
}

int main(void) {
  printf("statuses %d %d %d %d\n", DEVS_OK, DEVS_MODEL_ERROR, DEVS_REFUSED, DEVS_OUT_OF_MEMORY);
  use(NULL);
  devs_options options;
  memset(&options, 0, sizeof options);
  options.seed = 7;
  options.replication = 2;
  options.inputs_first = true;
  options.max_instant = 100;
  options.stack_bytes = 1 << 20;
  use(&options);
  return 0;
}

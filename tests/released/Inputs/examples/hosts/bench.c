// A test bench for the traffic light: what does it do when the button is pressed at the given seconds?
//   devsc build examples/traffic-light.devs --lib static -o liblight.a
//   cc -I. examples/hosts/bench.c liblight.a -lm -o bench && ./bench 10 20 100
#include <stdio.h>
#include <stdlib.h>

#include "light.h"

static void show(void* user, devs_time at, light_Phase phase) {
  const char* names[] = {[light_Phase_green] = "green", [light_Phase_amber] = "amber", [light_Phase_walk] = "walk"};
  fprintf(user, "%g s: %s\n", (double)at / LIGHT_TICKS_PER_SECOND, names[phase]);
}

int main(int argc, char** argv) {
  light_params params = light_defaults();
  params.least_green = 20 * LIGHT_TICKS_PER_SECOND;
  light* model;
  devs_status status = light_create(&params, NULL, &model);
  light_on_show(model, show, stdout);
  for (int press = 1; press < argc && status == DEVS_OK; ++press) {
    char* end;
    const double seconds = strtod(argv[press], &end);
    if (end == argv[press] || *end != '\0' || !(seconds >= 0 && seconds < 1e9)) {
      fprintf(stderr, "%s is no time in seconds\n", argv[press]);
      light_destroy(model);
      return EXIT_FAILURE;
    }
    status = light_send_button(model, (devs_time)(seconds * LIGHT_TICKS_PER_SECOND + 0.5));
  }
  if (status == DEVS_OK) status = light_run_until(model, DEVS_INF);
  if (status != DEVS_OK) fprintf(stderr, "%s\n", light_error(model));
  light_destroy(model);
  return status == DEVS_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}

// Replays one run through a library with the prefix `m`, and prints what comes out as words. replay.py writes script.h.
// `replay MANNER N` takes script N: `until` by run_until, `step` by next and step, `clone` on a new clone each step.
#include <inttypes.h>
#include <math.h>

#include "expect.h"
#include "m.h"

static m* model;
static const char* manner;

static void show_int64_t(int64_t value) { printf(" %" PRId64, value); }
static void show_devs_time(devs_time value) { show_int64_t(value); }
static void show_bool(bool value) { show_int64_t(value); }

static void show_double(double value) {
  int64_t bits;
  memcpy(&bits, &value, sizeof bits);
  isnan(value) ? (void)printf(" nan") : show_int64_t(bits);
}

static void show_devs_string(devs_string text) {
  printf(" x");
  for (size_t at = 0; at < text.len; ++at) printf("%02x", (unsigned char)text.data[at]);
}

static void check(devs_status status) {
  if (status == DEVS_OK) return;
  EXPECT(status == DEVS_MODEL_ERROR);
  fputs(m_error(model), stderr);
  m_destroy(model);
  exit(3);
}

// Takes the steps up to `limit` one by one, unless that is left to run_until and send.
static void step_to(devs_time limit) {
  while (strcmp(manner, "until") != 0) {
    if (strcmp(manner, "clone") == 0) {
      m* original = model;
      model = m_clone(original);
      m_destroy(original);
    }
    if (m_next(model) > limit || m_next(model) == DEVS_INF) return;
    check(m_step(model));
  }
}

#include "script.h"

int main(int argc, char** argv) {
  EXPECT(argc == 3);
  manner = argv[1];
  scripts[atoi(argv[2])]();
  m_destroy(model);
  return 0;
}

// Passes every type to echo.devs and back, as a parameter, an input, an output and a report.
#include <math.h>

#include "echo.h"
#include "expect.h"

static const devs_time second = ECHO_TICKS_PER_SECOND;

static void expect_sample(echo_All all) {
  EXPECT(all.flag && all.colour == echo_Colour_blue && all.count == INT64_MIN);
  EXPECT(all.small.first && all.small.second == echo_Colour_green && all.size == -INFINITY && all.span == DEVS_INF);
  EXPECT(strcmp(all.name.data, "\"?\?/ */ \xc3\xa9\\\n") == 0 && all.name.len == 12);
  EXPECT(all.rows.len == 2 && all.rows.data[0].len == 2 && all.rows.data[0].data[1] == 2 && all.rows.data[1].len == 0);
  EXPECT(all.flags.len == 2 && !all.flags.data[0] && all.flags.data[1]);
  EXPECT(all.index.len == 2 && all.index.data[0].value.data[0] == echo_Colour_red);
  EXPECT(strcmp(all.index.data[1].key.data, "b") == 0 && all.index.data[1].value.len == 0);
  EXPECT(all.marks.len == 1 && all.marks.data[0].key && all.marks.data[0].value == echo_Colour_blue);
}

static void on_copy(void* calls, devs_time at, echo_All all) {
  EXPECT(at == second);
  expect_sample(all);
  ++*(int*)calls;
}

static void on_said(void* calls, devs_time at, size_t index, devs_string text) {
  EXPECT(at == second && index == 2 && text.len == 4 && memcmp(text.data, "a\0b!", 5) == 0);
  ++*(int*)calls;
}

static void on_rang(void* calls, devs_time at, size_t index) {
  EXPECT(at == second && index == 1);
  ++*(int*)calls;
}

static void ports(void) {
  echo* model;
  int calls = 0;
  OK(echo_create(NULL, NULL, &model));
  echo_on_copy(model, on_copy, &calls);
  echo_on_said(model, on_said, &calls);
  echo_on_rang(model, on_rang, &calls);
  // A view that the library gave out may go straight back in.
  echo_All all;
  OK(echo_report_given(model, &all));
  expect_sample(all);
  OK(echo_send_all(model, 0, all));
  char text[] = "a\0b";
  OK(echo_send_lane(model, 0, 2, (devs_string){text, 3}));
  text[0] = 'z';
  OK(echo_send_bell(model, 0, 0));
  OK(echo_run_until(model, 5 * second));
  EXPECT(calls == 3);

  bool same = false;
  devs_time clock;
  OK(echo_report_last_is_sample(model, &same));
  OK(echo_report_clock(model, &clock));
  EXPECT(same && clock == 5 * second);

  // A map may come in any order, and the last of two equal keys wins.
  const echo_map_real_int_entry entries[] = {{2.5, 1}, {-1, 2}, {2.5, 3}};
  echo_map_real_int table = {entries, 3};
  OK(echo_send_weights(model, clock, table));
  echo_on_rang(model, NULL, NULL);
  OK(echo_send_bell(model, clock, 0));
  OK(echo_run_until(model, DEVS_INF));
  OK(echo_report_table(model, &table));
  EXPECT(table.len == 2 && table.data[0].key == -1 && table.data[1].value == 3 && calls == 3);
  echo_destroy(model);
}

static void parameters(void) {
  echo_params params = echo_defaults();
  expect_sample(params.given);
  EXPECT(params.scale == 0.1);
  params.scale = NAN;
  params.given.name = (devs_string){NULL, 0};
  echo *original, *model;
  OK(echo_create(&params, NULL, &original));
  model = echo_clone(original);
  echo_destroy(original);
  double scale;
  echo_All all;
  OK(echo_report_scale(model, &scale));
  OK(echo_report_given(model, &all));
  EXPECT(isnan(scale) && strcmp(all.name.data, "") == 0 && all.rows.data[0].data[0] == 1);
  echo_destroy(model);

  params.given.small.second = (echo_Colour)3;
  EXPECT(echo_create(&params, NULL, &model) == DEVS_REFUSED);
  EXPECT(echo_step(model) == DEVS_REFUSED && echo_next(model) == DEVS_INF && echo_clone(model) == NULL);
  SAYS(echo_error(model), "the parameter given: an enum has no such member");
  echo_destroy(model);
}

static void values_of_no_type(void) {
  echo* model;
  OK(echo_create(NULL, NULL, &model));
  EXPECT(echo_send_lane(model, second, 3, (devs_string)TEXT("x")) == DEVS_REFUSED);
  SAYS(echo_error(model), "send_lane: the port array has no such index");
  EXPECT(echo_send_lane(model, second, 0, (devs_string){NULL, 1}) == DEVS_REFUSED);
  SAYS(echo_error(model), "its data is NULL");
  EXPECT(echo_send_lane(model, second, 0, (devs_string){"", SIZE_MAX}) == DEVS_REFUSED);
  SAYS(echo_error(model), "longer than");
  EXPECT(echo_send_weights(model, second, (echo_map_real_int){&(echo_map_real_int_entry){NAN, 0}, 1}) == DEVS_REFUSED);
  SAYS(echo_error(model), "NaN cannot be a map's key");
  EXPECT(echo_now(model) == 0 && echo_next(model) == DEVS_INF);
  echo_destroy(model);
}

int main(void) {
  ports();
  parameters();
  values_of_no_type();
  return 0;
}

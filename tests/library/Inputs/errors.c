// Each way in which faulty.devs, a call or an allocation can fail. Link with --wrap=malloc and --wrap=calloc.
#include "expect.h"
#include "faulty.h"

static const devs_time second = FAULTY_TICKS_PER_SECOND;
static long allocations_left = -1;

void* __real_malloc(size_t size);
void* __real_calloc(size_t count, size_t size);
static bool may_allocate(size_t size) { return size < 1000000000 && allocations_left-- != 0; }
void* __wrap_malloc(size_t size) { return may_allocate(size) ? __real_malloc(size) : NULL; }
void* __wrap_calloc(size_t count, size_t size) {
  return may_allocate(count * size) ? __real_calloc(count, size) : NULL;
}

static void expect_failed(faulty* model, devs_status status, const char* message) {
  const devs_time now = faulty_now(model);
  devs_string first;
  EXPECT(faulty_step(model) == status && faulty_run_until(model, DEVS_INF) == status);
  EXPECT(faulty_send_cause(model, 9 * second, faulty_Trouble_none) == status);
  EXPECT(faulty_report_first(model, &first) == status);
  EXPECT(faulty_now(model) == now && faulty_next(model) == DEVS_INF && !faulty_stopped(model));
  faulty* copy = faulty_clone(model);
  SAYS(faulty_error(model), message);
  faulty_destroy(model);
  EXPECT(faulty_step(copy) == status);
  SAYS(faulty_error(copy), message);
  faulty_destroy(copy);
}

static void fail_in_step(faulty_Trouble trouble, devs_status status, const char* message) {
  faulty* model;
  OK(faulty_create(NULL, &(devs_options){.max_instant = 100, .stack_bytes = 10000}, &model));
  OK(faulty_send_cause(model, 2 * second, trouble));
  EXPECT(faulty_run_until(model, 5 * second) == status);
  SAYS(faulty_error(model), "faulty.devs:");
  SAYS(faulty_error(model), "part");
  expect_failed(model, status, message);
}

static void fail_at_start(int64_t size, const char* message) {
  faulty* model;
  EXPECT(faulty_create(&(faulty_params){size}, NULL, &model) == DEVS_MODEL_ERROR);
  expect_failed(model, DEVS_MODEL_ERROR, message);
}

static void fail_in_report(void) {
  faulty* model;
  devs_string text;
  OK(faulty_create(NULL, NULL, &model));
  EXPECT(faulty_report_missing(model, &text) == DEVS_MODEL_ERROR);
  expect_failed(model, DEVS_MODEL_ERROR, "index");
}

static void call_back_in(void* model, devs_time at, faulty_list_string words) {
  EXPECT(faulty_step(model) == DEVS_REFUSED && faulty_send_cause(model, at, faulty_Trouble_none) == DEVS_REFUSED);
  SAYS(faulty_error(model), "send_cause: a callback may not call its own instance");
  EXPECT(faulty_clone(model) == NULL && words.len == 3);
  faulty_destroy(model);
}

static void refusals(void) {
  faulty* model;
  OK(faulty_create(NULL, NULL, &model));
  faulty_on_said(model, call_back_in, model);
  OK(faulty_run_until(model, second + second / 2));
  EXPECT(*faulty_error(model) == '\0');
  EXPECT(faulty_send_cause(model, second, faulty_Trouble_overflow) == DEVS_REFUSED);
  SAYS(faulty_error(model), "send_cause: 1s is in the past: the time is 1.5s");
  EXPECT(faulty_run_until(model, INT64_MIN) == DEVS_REFUSED);
  EXPECT(faulty_send_cause(model, DEVS_INF, faulty_Trouble_none) == DEVS_REFUSED);
  EXPECT(faulty_report_first(model, NULL) == DEVS_REFUSED);
  EXPECT(faulty_now(model) == second + second / 2 && faulty_next(model) == 2 * second);
  // With the default share of the stack, this recursion is no error.
  OK(faulty_send_cause(model, 2 * second, faulty_Trouble_recursion));
  OK(faulty_step(model));
  EXPECT(*faulty_error(model) == '\0');
  faulty_destroy(model);

  EXPECT(faulty_create(NULL, NULL, NULL) == DEVS_REFUSED && faulty_step(NULL) == DEVS_REFUSED);
  EXPECT(faulty_clone(NULL) == NULL);
  faulty_destroy(NULL);
}

static void after_stop(void) {
  faulty* model;
  devs_string first;
  OK(faulty_create(NULL, NULL, &model));
  OK(faulty_send_cause(model, 0, faulty_Trouble_stop));
  OK(faulty_run_until(model, 5 * second));
  OK(faulty_send_cause(model, 6 * second, faulty_Trouble_overflow));
  OK(faulty_step(model));
  OK(faulty_report_first(model, &first));
  EXPECT(faulty_stopped(model) && faulty_now(model) == second && faulty_next(model) == DEVS_INF);
  faulty_destroy(model);
}

static void count_words(void* total, devs_time at, faulty_list_string words) {
  *(size_t*)total += at > 0 ? words.len : 0;
}

// Fails the first allocation, then the second, and so on until a whole run gets through.
static void fail_each_allocation(void) {
  for (long spared = 0;; ++spared) {
    allocations_left = spared;
    faulty *model, *copy = NULL;
    size_t words = 0;
    devs_status status = faulty_create(&(faulty_params){200}, NULL, &model);
    faulty_on_said(model, count_words, &words);
    if (status == DEVS_OK) status = faulty_send_cause(model, second, faulty_Trouble_none);
    if (status == DEVS_OK) copy = faulty_clone(model);
    if (copy != NULL) status = faulty_step(copy);
    if (status != DEVS_OK) SAYS(faulty_error(copy != NULL ? copy : model), "memory");
    faulty_destroy(model);
    faulty_destroy(copy);
    if (allocations_left >= 0) {
      EXPECT(status == DEVS_OK && words == 400 && spared > 10);
      return;
    }
    EXPECT(status == DEVS_OUT_OF_MEMORY || (status == DEVS_OK && copy == NULL));
  }
}

int main(void) {
  fail_in_step(faulty_Trouble_overflow, DEVS_MODEL_ERROR, "overflow");
  fail_in_step(faulty_Trouble_index, DEVS_MODEL_ERROR, "99");
  fail_in_step(faulty_Trouble_loop, DEVS_MODEL_ERROR, "100 transitions");
  fail_in_step(faulty_Trouble_recursion, DEVS_MODEL_ERROR, "nested too deeply");
  fail_in_step(faulty_Trouble_memory, DEVS_OUT_OF_MEMORY, "memory");
  fail_at_start(0, "size must be positive");
  fail_at_start(7, "zero");
  fail_in_report();
  refusals();
  after_stop();
  fail_each_allocation();
  return 0;
}

// Three builds of dice.devs in one process. Prints the sum of each for seed 7, replication 2, after 100 s.
#include <inttypes.h>
#include <pthread.h>

#include "expect.h"
#include "few.h"
#include "many.h"
#include "together.h"

enum { thread_count = 8 };
static const devs_time second = MANY_TICKS_PER_SECOND;

static int64_t finish(many* model) {
  int64_t sum;
  OK(many_run_until(model, 100 * second));
  OK(many_report_sum(model, &sum));
  many_destroy(model);
  return sum;
}

typedef struct Job {
  const many* original;
  uint64_t seed;
  int64_t fresh, cloned;
} Job;

static void* work(void* given) {
  Job* job = given;
  many* model;
  OK(many_create(NULL, &(devs_options){.seed = job->seed}, &model));
  job->fresh = finish(model);
  job->cloned = finish(many_clone(job->original));
  return NULL;
}

static void threads(const many* original, int64_t sum) {
  pthread_t ids[thread_count];
  Job jobs[thread_count];
  for (unsigned at = 0; at < thread_count; ++at) {
    jobs[at] = (Job){original, at, 0, 0};
    EXPECT(pthread_create(&ids[at], NULL, work, &jobs[at]) == 0);
  }
  for (unsigned at = 0; at < thread_count; ++at) {
    EXPECT(pthread_join(ids[at], NULL) == 0);
    Job alone = jobs[at];
    work(&alone);
    EXPECT(jobs[at].fresh == alone.fresh && jobs[at].cloned == sum && (at == 0 || jobs[at].fresh != jobs[0].fresh));
  }
}

int main(void) {
  const devs_options options = {.seed = 7, .replication = 2};
  few* small;
  many* large;
  together* parallel;
  OK(few_create(NULL, &options, &small));
  OK(many_create(NULL, &options, &large));
  OK(together_create(NULL, &options, &parallel));
  many *halfway = NULL, *cheated = NULL;
  for (devs_time time = 0; time <= 100 * second; time += 10 * second) {
    OK(few_run_until(small, time));
    OK(many_run_until(large, time));
    OK(together_run_until(parallel, time));
    if (time != 50 * second) continue;
    halfway = many_clone(large);
    cheated = many_clone(large);
    OK(many_send_cheat(cheated, time, (devs_string)TEXT("6")));
  }
  int64_t sums[3];
  OK(few_report_sum(small, &sums[0]));
  sums[1] = finish(large);
  OK(together_report_sum(parallel, &sums[2]));
  printf("%" PRId64 "\n%" PRId64 "\n%" PRId64 "\n", sums[0], sums[1], sums[2]);

  EXPECT(finish(cheated) != sums[1]);
  threads(halfway, sums[1]);
  EXPECT(finish(halfway) == sums[1]);
  few_destroy(small);
  together_destroy(parallel);
  return 0;
}

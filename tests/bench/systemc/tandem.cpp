// tandem: a source, 8 FIFO single servers in a line, a sink. SystemC baseline.
// Usage: tandem [jobs=2000000]          Build: g++ -std=c++17 -O3 tandem.cpp -lsystemc
//
// One SC_METHOD and one sc_event per timed module. A job is passed by an interface method call
// through an sc_port, so it costs no delta cycle. One tick is one unit of the time resolution.
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <deque>
#include <systemc>

#include "../baseline/lehmer.h"

using namespace sc_core;

namespace {

uint64_t now() { return sc_time_stamp().value(); }
uint64_t transitions = 0;

struct JobIf : virtual sc_interface {
  virtual void put(uint64_t birth) = 0;
};

struct Source : sc_module {
  sc_port<JobIf> out;
  sc_event due;
  uint32_t x = next(12345);
  uint64_t left;

  SC_HAS_PROCESS(Source);
  Source(const sc_module_name&, uint64_t jobs) : left(jobs) {
    SC_METHOD(emit);
    sensitive << due;
    dont_initialize();
  }
  void start_of_simulation() override { schedule(); }
  void schedule() {
    if (left) due.notify(sc_time::from_value(1 + x % 2000));
  }
  void emit() {
    ++transitions;
    out->put(now());
    --left;
    x = next(x);
    schedule();
  }
};

struct Server : sc_module, JobIf {
  sc_port<JobIf> out;
  sc_event done;
  std::deque<uint64_t> jobs;  // the front job is in service
  uint32_t x;

  SC_HAS_PROCESS(Server);
  Server(const sc_module_name&, uint32_t seed) : x(seed) {
    SC_METHOD(complete);
    sensitive << done;
    dont_initialize();
  }
  void start_service() {
    x = next(x);
    done.notify(sc_time::from_value(1 + x % 1800));
  }
  void put(uint64_t birth) override {
    ++transitions;
    if (jobs.empty()) start_service();
    jobs.push_back(birth);
  }
  void complete() {
    ++transitions;
    out->put(jobs.front());
    jobs.pop_front();
    if (!jobs.empty()) start_service();
  }
};

struct Sink : sc_module, JobIf {
  uint64_t count = 0, total = 0;

  explicit Sink(const sc_module_name&) {}
  void put(uint64_t birth) override {
    ++transitions;
    ++count;
    total += now() - birth;
  }
};

double seconds() { return double(std::clock()) / CLOCKS_PER_SEC; }  // CPU time

}  // namespace

int sc_main(int argc, char** argv) {
  double t0 = seconds();
  Source source("source", argc > 1 ? std::atoll(argv[1]) : 2000000);
  sc_vector<Server> server("server", 8, [](const char* name, size_t i) { return new Server(name, 1000 + i); });
  Sink sink("sink");
  source.out(server[0]);
  for (int i = 0; i < 7; ++i) server[i].out(server[i + 1]);
  server[7].out(sink);
  sc_start(SC_ZERO_TIME);  // elaboration counts as construction
  double t1 = seconds();
  sc_start();
  double t2 = seconds();
  std::printf("%lu %lu\n", sink.count, sink.total);
  std::fprintf(stderr, "build=%.6f sim=%.6f transitions=%lu\n", t1 - t0, t2 - t1, transitions);
  return 0;
}

// Words a run's error, and leaves the model's code.
#include <algorithm>
#include <cstring>

#include "runtime/kernel/hierarchy.h"

namespace devs {
namespace {

// Text that is cut short rather than allocated, since what failed may be an allocation.
class ClippedText {
 public:
  template <std::size_t Size>
  explicit ClippedText(char (&text)[Size]) : next_(text), last_(text + Size - 1) {
    *next_ = 0;
  }

  void append(const char* text, std::size_t length) {
    next_ = std::copy_n(text, std::min<std::size_t>(length, last_ - next_), next_);
    *next_ = 0;
  }

 private:
  char* next_;
  char* last_;
};

}  // namespace

void devs_fail(Run* run, Record* self, Site site, Fault fault, Word first, Word second) {
  const Int decimals = run->model->info.decimals;
  char cause[1536];
  ClippedText cause_text(cause);
  format_fault(sink_into(cause_text), fault, first, second, decimals);
  char path[768];
  ClippedText path_text(path);
  write_path(run, self, sink_into(path_text));

  const char* position = run->model->sites + site;
  ClippedText message(run->error);
  format_failure(sink_into(message),
                 {position, cause, path, static_cast<Time>(run->now), position + std::strlen(position) + 1}, decimals);
  run->status = run->checks_parameters != 0 ? Status::BadParameter : Status::Failed;
  run->fault = fault;
  std::longjmp(run->on_failure, 1);
}

}  // namespace devs

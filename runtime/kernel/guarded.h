#pragma once

#include "runtime/kernel/run.h"

namespace devs {

// Does `work`, which returns a Status, unless the run has failed; and is where devs_fail() jumps to.
// Nothing between here and there may have a destructor.
template <class Work>
[[gnu::noinline]] Status guarded(Run* run, const Work& work) {
  if (run->status > Status::Stopped) return run->status;
  run->stack_top = static_cast<const char*>(__builtin_frame_address(0));
  if (setjmp(run->on_failure) != 0) return run->status;
  return work();
}

}  // namespace devs

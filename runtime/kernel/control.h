// Drives a run of a compiled model. runtime/host/engine.h describes each operation.
#pragma once

#include "runtime/kernel/compiled_model.h"

namespace devs {

struct Occasion;

// Both return null if memory runs out.
Run* create_run(const CompiledModel& model, const RunSetup& setup);
// An independent copy, which goes on just as the original would.
Run* clone_run(const Run* original, const Observer& observer);
void destroy_run(Run* run);

// Between steps: goes on with other code for the same plan. The model that it had must last as well.
void change_code(Run* run, const CompiledModel& model);

Status start_run(Run* run);
Status advance_run(Run* run, Time limit, Word budget);
Status send_input(Run* run, Time time, Message message);
// When the next step is due, or time_inf.
Time next_step_time(Run* run);
// Passes on the root's report with this index.
Status compute_report(Run* run, Time end, std::size_t index, ReportSink sink);
Status compute_reports(Run* run, Time end, bool all, ReportSink sink);
void peek_at_reports(Run* run, Word handle, Time at, ReportSink sink);
// The checkpoint, which lasts until the next call. It is empty if the run has failed.
Span<char> save_run(Run* run, const Occasion& occasion);

Status run_status(const Run* run);
Progress run_progress(const Run* run);
const char* run_error(const Run* run);

}  // namespace devs

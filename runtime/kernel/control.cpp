#include "runtime/kernel/control.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <utility>

#include "runtime/kernel/arena.h"
#include "runtime/kernel/checkpoint/native.h"
#include "runtime/kernel/guarded.h"
#include "runtime/kernel/hierarchy.h"
#include "runtime/kernel/observe.h"
#include "runtime/kernel/schedule.h"
#include "runtime/kernel/ties.h"

namespace devs {
namespace {

// A record keeps 32 bits of a stamp, so all are reset before those can repeat.
constexpr Word steps_between_sweeps = Word{1} << 30;

Word saturating_add(Word a, Word b) { return a + std::min(b, never - a); }

[[noreturn]] void fail_at_lifetime(Run* run, Handle handle, Fault fault, Word first = 0, Word second = 0) {
  TextBuilder path(run, run->path);
  const Component component = write_path(run, run->record(handle), sink_into(path));
  At{run, component.record, static_cast<Site>(component.type->lifetime_site)}.fail(fault, first, second);
}

// Those who go in the second half of an overlong instant are taken to be the loop.
void watch_for_loop(Run* run) {
  const Word count = run->transitions - run->instant_start;
  if (count <= run->setup.max_instant / 2) return;
  if (run->loop_start != run->instant_start) run->looping_count = 0;
  run->loop_start = run->instant_start;
  if (run->looping_count <= max_named_in_loop) {
    run->plan.changes != 0 ? sort_components(run, run->imminent, run->imminent_count, Order::Ties)
                           : std::sort(run->imminent, run->imminent + run->imminent_count);
  }
  for (std::size_t index = 0; index < run->imminent_count && run->looping_count <= max_named_in_loop; ++index) {
    Handle* end = run->looping + run->looping_count;
    if (std::find(run->looping, end, run->imminent[index]) == end)
      run->looping[run->looping_count++] = run->imminent[index];
  }
  if (count <= run->setup.max_instant) return;
  TextBuilder names(run, run->text);
  for (std::size_t index = 0; index < run->looping_count; ++index) {
    if (index > 0) names.append(", ");
    if (index < max_named_in_loop) {
      write_path(run, run->record(run->looping[index]), sink_into(names));
    } else {
      names.append("...");
    }
  }
  fail_at_lifetime(run, run->looping[0], Fault::InstantLoop, run->setup.max_instant, text_operand(names.c_str()));
}

void sweep_stamps(Run* run) {
  if (run->stamp < steps_between_sweeps) return;
  run->stamp = 1;
  const Plan& plan = run->model->plan;
  for_each_record(run, root_of(run), [&](Component component) {
    if (plan.reviews_steps() || (component.type->atomic != 0 && plan.schedule != Schedule::Lockstep))
      component.record->stamp = 0;
    if (plan.traced != 0) component.record->traffic = 0;
  });
}

// The step at the present time that has the waiting inputs.
void take_fed_step(Run* run) {
  const Word* end = run->inputs.words() + run->inputs.size / sizeof(Word);
  run->inputs.size = 0;
  run->turns = 0;
  for (const Word* input = run->inputs.words(); input != end; input += 3 + input[2]) {
    run->model->deliver_input(run, input[0], input[1], input + 3);
  }
  run->alarm = 0;
  run->model->take_steps(run, run->now, true);
  run->instant_start = run->transitions;
  sweep_stamps(run);
}

Status take_steps(Run* run, Time limit, Word budget) {
  const Word pause = saturating_add(run->transitions, budget);
  if (run->status == Status::Stopped || limit < static_cast<Time>(run->now)) return run->status;
  if (run->inputs.size > 0) {
    take_fed_step(run);
    if (run->status == Status::Ok && (run->transitions >= pause || budget == 1)) return Status::Paused;
  }
  while (run->status == Status::Ok) {
    run->alarm = std::min({pause, saturating_add(run->instant_start + 1, run->setup.max_instant / 2),
                           run->transitions + steps_between_sweeps});
    if (!run->model->take_steps(run, std::min(limit, time_inf - 1), false)) break;
    watch_for_loop(run);
    sweep_stamps(run);
    if (run->status == Status::Ok && run->transitions >= pause) return Status::Paused;
  }
  Handle late = 0;
  if (run->status == Status::Ok && limit == time_inf && next_due(run, late) != never)
    fail_at_lifetime(run, late, Fault::PastEndOfTime);
  return run->status;
}

void pass_report(Run* run, Component component, const ReportCode& report, const char* name, ReportSink sink) {
  auto* value = static_cast<char*>(allocate({run}, report.type->size));
  report.compute(run, component.record, value);
  sink.report(sink.context, name, report.type, encode(run, report.type, value));
  release(run, report.type, value);
  run->heap.release(value, 0);
}

template <class Work>
Status as_of(Run* run, Time end, const Work& work) {
  return guarded(run, [&] {
    const Word now = run->now;
    run->now = end;
    ++run->report_epoch;
    work();
    run->now = now;
    return Status::Ok;
  });
}

void warn_of_deadlocks(Run* run) {
  if (std::ranges::all_of(run->model->types, [](const ModelType& type) { return type.check_deadlock == nullptr; }))
    return;
  Handle first = 0;
  if (run->status != Status::Ok || run->inputs.size > 0 || next_due(run, first) != never) return;
  for_each_component(run, root_of(run), nullptr, [run](Component component) {
    if (component.type->check_deadlock != nullptr) component.type->check_deadlock(run, component.record);
  });
}

// Under the sanitizer: any buffer that outlives all the values in the arena was leaked by generated code.
void check_for_leaks(Run* run) {
  if (run->arena == nullptr || run->status > Status::Stopped || run->has_leaked != 0) return;
  for_each_managed_value(run, [run](const TypeInfo* type, char* place) { release(run, type, place); });
  if (run->buffer_count == 0) return;
  std::fprintf(stderr, "internal error: the model leaked %lu buffers\n", run->buffer_count);
  std::abort();
}

}  // namespace

Run* create_run(const CompiledModel& model, const RunSetup& setup) {
  auto* run = static_cast<Run*>(std::calloc(1, sizeof(Run)));
  if (run == nullptr) return nullptr;
  run->model = &model;
  run->plan = model.plan;
  run->setup = setup;
  if (setup.max_instant == 0) run->setup.max_instant = default_max_instant(model.info.atomic_count);
  run->stamp = 1;
  return run;
}

void destroy_run(Run* run) {
  if (run == nullptr) return;
  if (checks_memory) check_for_leaks(run);
  run->heap.release_all();
  std::free(run);
}

void change_code(Run* run, const CompiledModel& model) { run->model = &model; }

Status start_run(Run* run) {
  return guarded(run, [run] {
    make_room(run, run->model->first_element_bytes);
    for (const ConstantBlock& block : run->model->constants) {
      const Word* words = block.words;
      for (Word index = 0; index < block.count; ++index)
        words = decode(run, block.type, words, run->arena + block.offset + index * block.type->size);
    }
    run->making.next_placement = run->model->placements;
    if (run->setup.resumed != nullptr) {
      restore(run);
      return Status::Ok;
    }
    run->model->construct(run);
    if (run->model->plan.schedule == Schedule::Calendar) fill_calendar(run);
    review_start(run);
    return Status::Ok;
  });
}

Status advance_run(Run* run, Time limit, Word budget) {
  const Status status = guarded(run, [&] { return take_steps(run, limit, budget); });
  run->ran_out = status == Status::Ok && limit == time_inf ? 1 : 0;
  return status;
}

Status send_input(Run* run, Time time, Message message) {
  return guarded(run, [&] {
    if (run->status == Status::Stopped) return run->status;
    const Plan& plan = run->model->plan;
    run->now = time;
    run->ran_out = 0;
    const Word length = skip_value(run->model->info.inputs[message.port].type, message.value) - message.value;
    const Word header[] = {message.port, message.index, length};
    append(run, run->inputs, header, sizeof header);
    append(run, run->inputs, message.value, length * sizeof(Word));
    if (plan.parallel != 0) return run->status;
    if (plan.schedule == Schedule::Calendar) gather_ready(run);
    take_fed_step(run);
    return run->status;
  });
}

Time next_step_time(Run* run) {
  Word due = never;
  guarded(run, [&] {
    Handle first = 0;
    if (run->status == Status::Ok) due = run->inputs.size > 0 ? run->now : next_due(run, first);
    return run->status;
  });
  return static_cast<Time>(std::min<Word>(due, time_inf));
}

Status compute_report(Run* run, Time end, std::size_t index, ReportSink sink) {
  return as_of(run, end, [&] {
    const ReportCode& report = root_of(run).type->reports[index];
    pass_report(run, root_of(run), report, report.name, sink);
  });
}

Status compute_reports(Run* run, Time end, bool all, ReportSink sink) {
  guarded(run, [run] {
    warn_of_deadlocks(run);
    return run->status;
  });
  return as_of(run, end, [&] {
    // Not Run::path, which a report's print() would overwrite.
    Bytes bytes{};
    TextBuilder path(run, bytes);
    const auto pass_all = [&](Component component) {
      const std::size_t length = path.size();
      for (const ReportCode& report : component.type->reports) {
        if (length > 0) path.append(".");
        path.append(report.name);
        pass_report(run, component, report, path.c_str(), sink);
        path.truncate(length);
      }
    };
    if (all) {
      for_each_component(run, root_of(run), &path, pass_all);
    } else {
      pass_all(root_of(run));
    }
    run->heap.release(bytes.data, 0);
  });
}

void peek_at_reports(Run* run, Word handle, Time at, ReportSink sink) {
  const Status status = run->status;
  if (status > Status::Stopped) return;
  const Observer observer = std::exchange(run->setup.observer, {nullptr, nullptr, [](void*, const char*) {}});
  const Word now = run->now;
  const std::size_t warned = run->warned.size;
  Record* record = run->record(static_cast<Handle>(handle));
  const Component component =
      handle == root_handle ? root_of(run) : Component{record, &run->model->types[record->model]};
  for (const ReportCode& report : component.type->reports) {
    if (as_of(run, at, [&] { pass_report(run, component, report, report.name, sink); }) == Status::Ok) continue;
    run->status = status;
    run->now = now;
    run->call_depth = 0;
    run->has_leaked = 1;
  }
  run->warned.size = warned;
  run->setup.observer = observer;
}

Status run_status(const Run* run) { return run->status; }
Progress run_progress(const Run* run) { return {static_cast<Time>(run->now), run->steps, run->transitions}; }
const char* run_error(const Run* run) { return run->error; }

}  // namespace devs

// Makes a compiled model's components with no state and no lifetime, and then gives them those of a checkpoint.
#include <cstdio>
#include <cstring>
#include <utility>

#include "runtime/kernel/arena.h"
#include "runtime/kernel/checkpoint/native.h"
#include "runtime/kernel/observe.h"
#include "runtime/kernel/schedule.h"
#include "runtime/kernel/supply.h"

namespace devs {
namespace {

// A run that fails leaves by a long jump, so this has no destructor. What it allocates is the run's.
class Restorer {
 public:
  explicit Restorer(Run* run)
      : run_(run),
        model_(*run->model),
        saved_(*run->setup.resumed),
        in_(saved_.state),
        reseeding_(saved_, run->setup) {}

  void restore() {
    TextBuilder why(run_, why_);
    if (has_other_source(saved_, model_.info, sink_into(why))) refuse(why.c_str());
    const Observer observer = std::exchange(run_->setup.observer, {nullptr, nullptr, [](void*, const char*) {}});
    run_->restoring = 1;
    construct();
    TextBuilder own(run_, wire_);
    Packer out(sink_into(own));
    pack_parameters(run_, out);
    if (has_other_parameters(saved_, {wire_.data, wire_.size}, sink_into(why))) refuse(why.c_str());

    const Counters counters = unpack_counters(in_, saved_);
    run_->now = run_->turns_time = counters.progress.now;
    run_->steps = counters.progress.steps;
    run_->transitions = counters.progress.transitions;
    run_->instant_start = run_->transitions - counters.at_instant;
    run_->turns = counters.turns;
    restore_inputs();
    in_.text("components");
    restore_component(0, model_.types[0]);
    restore_memories();
    check();
    run_->restoring = 0;
    run_->setup.observer = observer;
    rebuild_schedule(run_);
    if (model_.plan.traced != 0) trace_beginning(run_, root_of(run_));
    if (counters.stopped) run_->status = Status::Stopped;
    for (const Bytes& scratch : {why_, wire_, arguments_}) run_->heap.release(scratch.data, 0);
  }

 private:
  [[noreturn]] void refuse(const char* why) const {
    std::snprintf(run_->error, sizeof run_->error, "error: %s\n", why);
    run_->status = Status::BadParameter;
    std::longjmp(run_->on_failure, 1);
  }

  void check() const {
    if (in_.is_flawed()) refuse(unfit_state);
  }

  // It lasts until the next is read.
  const Word* read_value(const TypeInfo* type) {
    TextBuilder wire(run_, wire_);
    in_.value(type, sink_into(wire));
    check();
    return wire_.words();
  }

  // A parameter that the host sets keeps that value, so that a difference is found.
  void construct() {
    const Span<ParameterInfo> parameters = model_.info.parameters;
    const Word* const* given = run_->setup.parameters;
    auto* values = zeroed<Bytes>(run_, parameters.size + 1);
    auto* table = zeroed<const Word*>(run_, parameters.size + 1);
    Unpacker in(saved_.parameters);
    in.map(parameters.size);
    for (std::size_t index = 0; index < parameters.size; ++index) {
      TextBuilder wire(run_, values[index]);
      reserve(run_, values[index], 1);
      in.text(parameters[index].name).value(parameters[index].type, sink_into(wire));
      table[index] = given != nullptr && given[index] != nullptr ? given[index] : values[index].words();
    }
    if (in.is_flawed()) refuse(unfit_state);
    run_->setup.parameters = table;
    model_.construct(run_);
    run_->setup.parameters = given;
    for (const Bytes& value : Span<Bytes>{values, parameters.size}) run_->heap.release(value.data, 0);
  }

  void restore_inputs() {
    for (Word left = in_.text("inputs").array(); left > 0; --left) {
      const Message message = unpack_port(in_, model_.info);
      check();
      const Word* value = read_value(model_.info.inputs[message.port].type);
      const Word header[] = {message.port, message.index, wire_.size / sizeof(Word)};
      append(run_, run_->inputs, header, sizeof header);
      append(run_, run_->inputs, value, wire_.size);
    }
  }

  void restore_memories() {
    for (Word left = in_.text("births").array(); left > 0; --left) {
      const Word key = in_.array(2).word();
      births_of(run_, key) = in_.word();
    }
    run_->warned.size = 0;
    for (Word left = in_.text("warned").array(); left > 0; --left) {
      const Span<char> place = in_.text();
      append(run_, run_->warned, place.data, place.size);
      append(run_, run_->warned, "", 1);
    }
  }

  void restore_streams(Component component, Streams streams) const {
    const bool process_form = component.type->holding_offset != never;
    auto& own = part_of<Streams>(component, component.type->streams_offset) = reseeding_.of(streams, process_form);
    if (model_.plan.draws_ahead == 0 || component.type->atomic == 0 || process_form) return;
    own.draws -= own.draws % Supply::batch;
    part_of<Supply>(component, component.type->streams_offset).draw_ahead();
    own.draws = streams.draws;
  }

  void restore_lifetime(Component component, const Vitals& vitals) {
    const ModelType& type = *component.type;
    Record& record = *component.record;
    in_.require(vitals.due == never || type.timed != 0);
    if (type.restarted_offset != never) part_of<Time>(component, type.restarted_offset) = vitals.restarted;
    if (model_.plan.schedule != Schedule::Lockstep) {
      record.due = vitals.due;
      if (model_.plan.has_windows != 0) record.flag = vitals.in_window;
    } else if (vitals.due != never) {
      if (run_->round == never) run_->round = vitals.due - run_->now;
      in_.require(run_->round == vitals.due - run_->now);
      record.flag = true;
      record.marks = Marks::Listed;
    }
  }

  // Making an element may move the arena, so a record is known by its handle.
  void restore_component(Handle handle, const ModelType& type) {
    const Component component{run_->record(handle), &type};
    const Vitals vitals = unpack_vitals(in_, type.name, static_cast<Time>(run_->now));
    if (type.streams_offset != never && in_.require(vitals.has_streams)) restore_streams(component, vitals.streams);
    if (type.atomic != 0) restore_lifetime(component, vitals);
    in_.map(type.variables.size);
    for (const FieldInfo& variable : type.variables) {
      in_.text(variable.name);
      const Word* value = read_value(variable.type);
      release(run_, variable.type, &part_of<char>(component, variable.offset));
      decode(run_, variable.type, value, &part_of<char>(component, variable.offset));
    }
    if (model_.plan.has_windows != 0 && type.holding_offset != never)
      run_->holders += part_of<bool>(component, type.holding_offset) ? 1 : 0;
    if (reseeding_.is_needed() && type.reseed != nullptr) type.reseed(run_, component.record, reseeding_.salt());
    in_.array(type.children.size);
    for (const ChildDeclaration& declared : type.children) {
      in_.array(declared.dynamic != 0 ? 3 : 2).text(declared.name);
      declared.dynamic != 0 ? restore_elements(handle, declared) : restore_children(handle, declared);
    }
  }

  void restore_children(Handle owner, const ChildDeclaration& declared) {
    const Children children = made_by<Children>({run_->record(owner), nullptr}, declared);
    in_.array(children.count);
    for (Word position = 0; position < children.count; ++position) {
      const Handle child = run_->children[children.first + position];
      restore_component(child, *child_at(run_, declared, child).type);
    }
  }

  void restore_elements(Handle owner, const ChildDeclaration& declared) {
    const auto elements = [&]() -> Elements& { return made_by<Elements>({run_->record(owner), nullptr}, declared); };
    elements().key = reseeding_.of(in_.word());
    const Pattern& pattern = model_.patterns[elements().pattern];
    const ModelType& type = model_.types[pattern.model];
    for (Word left = in_.array(); left > 0; --left) {
      const Int index = in_.array(3).integer();
      in_.require(elements().handle_of(run_, index) == 0);
      in_.map(type.arguments.size);
      check();
      if (pattern.block_bytes > run_->flux.arena_room - run_->flux.arena_top) grow_arena(run_, pattern.block_bytes);
      for_each_argument(type, [&](const FieldInfo& argument, char* place) {
        in_.text(argument.name);
        decode(run_, argument.type, read_value(argument.type), place);
      });
      declared.remake(run_, run_->record(owner), index, arguments_.data);
      for_each_argument(type, [&](const FieldInfo& argument, char* place) { release(run_, argument.type, place); });
      restore_component(elements().handle_of(run_, index), type);
    }
  }

  template <class Visit>
  void for_each_argument(const ModelType& type, const Visit& visit) {
    arguments_.size = 0;
    for (const FieldInfo& argument : type.arguments) {
      const Word size = align_up(argument.type->size, sizeof(Word));
      reserve(run_, arguments_, size + 1);
      visit(argument, arguments_.data + std::exchange(arguments_.size, arguments_.size + size));
    }
  }

  Run* run_;
  const CompiledModel& model_;
  const Checkpoint& saved_;
  Unpacker in_;
  Reseeding reseeding_;
  Bytes why_{}, wire_{}, arguments_{};
};

}  // namespace

void restore(Run* run) { Restorer(run).restore(); }

}  // namespace devs

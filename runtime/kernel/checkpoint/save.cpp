// Writes a compiled model's run as a checkpoint.
#include <algorithm>
#include <cstring>

#include "runtime/kernel/checkpoint/native.h"
#include "runtime/kernel/control.h"
#include "runtime/kernel/guarded.h"

namespace devs {
namespace {

Vitals vitals_of(const Run* run, Component component) {
  const ModelType& type = *component.type;
  const Plan& plan = run->model->plan;
  Vitals vitals;
  vitals.restarted = static_cast<Time>(run->now);
  vitals.has_streams = type.streams_offset != never;
  if (vitals.has_streams) vitals.streams = part_of<Streams>(component, type.streams_offset);
  if (type.atomic == 0) return vitals;
  if (type.restarted_offset != never) vitals.restarted = part_of<Time>(component, type.restarted_offset);
  if (plan.schedule == Schedule::Lockstep) {
    vitals.due = component.record->flag ? run->now + run->round : never;
  } else {
    vitals.due = component.record->due;
    vitals.in_window = plan.has_windows != 0 && component.record->flag;
  }
  return vitals;
}

void pack_fields(Run* run, Packer& out, Component component, Span<FieldInfo> fields) {
  out.map(fields.size);
  for (const FieldInfo& field : fields) {
    const bool is_constant = field.offset == never;
    out.text(field.name)
        .value(field.type,
               is_constant ? field.initial : encode(run, field.type, &part_of<char>(component, field.offset)));
  }
}

void pack_component(Run* run, Packer& out, Component component) {
  pack_vitals(out, component.type->name, vitals_of(run, component));
  pack_fields(run, out, component, component.type->variables);
  out.array(component.type->children.size);
  for (const ChildDeclaration& declared : component.type->children) {
    if (declared.dynamic == 0) {
      const Children& children = made_by<Children>(component, declared);
      out.array(2).text(declared.name).array(children.count);
      for (const Handle child : Span<Handle>{run->children + children.first, children.count})
        pack_component(run, out, child_at(run, declared, child));
      continue;
    }
    auto& elements = made_by<Elements>(component, declared);
    out.array(3).text(declared.name).word(elements.key).array(elements.count);
    for (Word position = 0; position < elements.count; ++position) {
      const Elements::Entry entry = elements.in_order(run, position);
      const Component element = child_at(run, declared, entry.handle);
      pack_fields(run, out.array(3).integer(entry.index), element, element.type->arguments);
      pack_component(run, out, element);
    }
  }
}

void pack_inputs(const Run* run, Packer& out) {
  const auto for_each_input = [run](const auto& visit) {
    const Word* end = run->inputs.words() + run->inputs.size / sizeof(Word);
    for (const Word* input = run->inputs.words(); input != end; input += 3 + input[2])
      visit(Message{static_cast<std::uint32_t>(input[0]), static_cast<std::uint32_t>(input[1]), input + 3});
  };
  Word count = 0;
  for_each_input([&](Message) { ++count; });
  out.text("inputs").array(count);
  for_each_input([&](Message message) {
    pack_port(out, run->model->info, message);
    out.value(run->model->info.inputs[message.port].type, message.value);
  });
}

void pack_births(const Run* run, Packer& out) {
  const Span<Birth> births{reinterpret_cast<const Birth*>(run->flux.births.data),
                           run->flux.births.size / sizeof(Birth)};
  out.text("births").array(std::ranges::count(births, run->now + 1, &Birth::instant));
  for (const Birth& birth : births) {
    if (birth.instant == run->now + 1) out.array(2).word(birth.key).word(birth.count);
  }
}

void pack_warnings(const Run* run, Packer& out) {
  const Span<char> warned{run->warned.data, run->warned.size};
  out.text("warned").array(std::ranges::count(warned, '\0'));
  for (const char* place = warned.begin(); place != warned.end(); place += std::strlen(place) + 1) out.text(place);
}

}  // namespace

void pack_parameters(const Run* run, Packer& out) {
  const Word* given = run->arguments.words();
  out.map(run->model->info.parameters.size);
  for (const ParameterInfo& parameter : run->model->info.parameters) {
    out.text(parameter.name);
    if (parameter.settable != 0) given = out.value(parameter.type, given);
    if (parameter.settable == 0) out.value(parameter.type, parameter.value);
  }
}

Span<char> save_run(Run* run, const Occasion& occasion) {
  const Status status = guarded(run, [&] {
    TextBuilder file(run, run->saved);
    Packer out(sink_into(file));
    pack_head(out, run->model->info, run->setup, occasion);
    pack_parameters(run, out);
    pack_counters(out, {run_progress(run), run->transitions - run->instant_start,
                        run->turns_time == run->now ? run->turns : 0, run->status == Status::Stopped});
    pack_inputs(run, out);
    pack_component(run, out.text("components"), root_of(run));
    pack_births(run, out);
    pack_warnings(run, out);
    pack_seal(out, {run->saved.data, run->saved.size});
    return Status::Ok;
  });
  return status == Status::Ok ? Span<char>{run->saved.data, run->saved.size} : Span<char>();
}

}  // namespace devs

// The total states in a checkpoint. The model is lowered, so a process is state like any other.
#include "compiler/interpret/total_states.h"
#include "compiler/ir/wire.h"

namespace devsc {

void TotalStates::save(devs::Packer& out) const {
  save(out.text("components"), root_instance);
  out.text("births").array(births_.size());
  for (const auto& [key, count] : births_) out.array(2).word(key).word(count);
  out.text("warned").array(warned_.size());
  for (const std::string& place : warned_) out.text(place.c_str());
}

void TotalStates::save(devs::Packer& out, InstanceId instance) const {
  const Model& model = network_.model_of(instance);
  const TotalState& total = (*this)[instance];
  const Time restarted = model.atomic ? total.restarted : now_;
  const Word due = total.lifetime == time_inf ? UINT64_MAX : static_cast<Word>(restarted) + total.lifetime;
  devs::pack_vitals(out, model.name.c_str(), {due, restarted, total.in_window, true, streams_[instance.index()]});
  out.map(model.state_count());
  for (std::uint32_t at = 0; at < model.state_count(); ++at) {
    const Field& field = model.fields[model.first_state + at];
    pack(out.text(field.name.c_str()), field.type, total.variables[at]);
  }
  out.array(model.components.size());
  for (std::uint32_t declaration = 0; declaration < model.components.size(); ++declaration) {
    const Component& declared = model.components[declaration];
    out.array(declared.dynamic ? 3 : 2).text(declared.name.c_str());
    if (declared.dynamic) out.word(array_key(instance, declaration));
    const std::span<const InstanceId> children = network_.array(instance, declaration).elements;
    out.array(children.size());
    for (const InstanceId child : children) {
      const Model& made = network_.model_of(child);
      if (declared.dynamic) out.array(3).integer(network_.making_of(child).index).map(made.parameter_count);
      for (std::uint32_t at = 0; declared.dynamic && at < made.parameter_count; ++at)
        pack(out.text(made.fields[at].name.c_str()), made.fields[at].type, network_.field(child, at));
      save(out, child);
    }
  }
}

void TotalStates::restore(devs::Unpacker& in, const devs::Counters& counters, const devs::Reseeding& reseeding) {
  now_ = counters.progress.now;
  turns_ = counters.turns;
  stopped_ = counters.stopped;
  is_restoring_ = is_silent = true;
  restore(in.text("components"), root_instance, reseeding);
  is_restoring_ = is_silent = false;
  births_.clear();
  for (Word left = in.text("births").array(); left > 0; --left) {
    const Word key = in.array(2).word();
    births_[key] = in.word();
  }
  for (Word left = in.text("warned").array(); left > 0; --left) {
    const devs::Span<char> place = in.text();
    warned_.emplace(place.begin(), place.end());
  }
}

void TotalStates::restore(devs::Unpacker& in, InstanceId instance, const devs::Reseeding& reseeding) {
  const Model& model = network_.model_of(instance);
  TotalState& total = states_[instance.index()];
  const devs::Vitals vitals = devs::unpack_vitals(in, model.name.c_str(), now_);
  in.require(model.atomic || vitals.due == UINT64_MAX);
  total.lifetime = vitals.due == UINT64_MAX ? time_inf : static_cast<Time>(vitals.due - vitals.restarted);
  total.restarted = vitals.restarted;
  total.in_window = vitals.in_window;
  if (vitals.has_streams) streams_[instance.index()] = reseeding.of(vitals.streams, model.process_form);
  in.map(model.state_count());
  total.variables.clear();
  for (const Field& field : std::span(model.fields).subspan(model.first_state))
    total.variables.push_back(unpack(in.text(field.name.c_str()), field.type));
  if (in.is_flawed()) return;
  if (reseeding.is_needed() && model.lowered && model.lowered->reseed)
    evaluator_.call(model.lowered->reseed, instance, std::array{Value::of_word(int_type, reseeding.salt())});
  in.array(model.components.size());
  for (std::uint32_t declaration = 0; declaration < model.components.size(); ++declaration) {
    const Component& declared = model.components[declaration];
    in.array(declared.dynamic ? 3 : 2).text(declared.name.c_str());
    if (declared.dynamic) {
      restore_elements(in, instance, declaration, reseeding);
      continue;
    }
    // A copy, since making an element may move the list.
    const std::span<const InstanceId> listed = network_.array(instance, declaration).elements;
    in.array(listed.size());
    for (const InstanceId child : std::vector(listed.begin(), listed.end())) restore(in, child, reseeding);
  }
}

void TotalStates::restore_elements(devs::Unpacker& in, InstanceId owner, std::uint32_t declaration,
                                   const devs::Reseeding& reseeding) {
  array_keys_[{owner, declaration}] = reseeding.of(in.word());
  const Node make{.op = Op::Make,
                  .where = {},
                  .index = declaration,
                  .model = network_.model_of(owner).components[declaration].models[0]};
  const Model& model = (*network_.program)[make.model];
  for (Word left = in.array(); left > 0; --left) {
    const Int index = in.array(3).integer();
    in.map(model.parameter_count);
    std::vector<Value> operands;
    for (const Field& field : std::span(model.fields).first(model.parameter_count))
      operands.push_back(unpack(in.text(field.name.c_str()), field.type));
    operands.push_back(Value::of_int(index));
    if (!in.require(!network_.element(owner, declaration, index))) return;
    build(owner, make, operands);
    restore(in, network_.element(owner, declaration, index), reseeding);
  }
}

}  // namespace devsc

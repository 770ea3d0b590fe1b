#include "runtime/host/trace/variables.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "runtime/host/leaves.h"

namespace devs {
namespace {

// The names along a chart's axis, if it has no numbers. Of an optional that has no chart of its own, it says whether
// there is a value.
std::vector<std::string> members_shown(const TypeInfo& leaf) {
  const TypeInfo& type = without_option(leaf);
  if (type.kind == Kind::Bool) return {"false", "true"};
  if (type.kind != Kind::Enum && !is_variant(type)) {
    const bool has_chart = type.kind != Kind::String && type.kind != Kind::Struct;
    return has_chart ? std::vector<std::string>() : std::vector<std::string>{"none", "some"};
  }
  std::vector<std::string> names;
  for (const FieldInfo& member : is_variant(type) ? members_of(type) : type.fields) names.emplace_back(member.name);
  return names;
}

// Nothing for a string or a task. `none` is NaN, which leaves a gap.
std::optional<double> plotted_value(const TypeInfo& leaf, const Word* words, Int decimals) {
  const TypeInfo& type = without_option(leaf);
  if (type.kind == Kind::String || (type.kind == Kind::Struct && !is_variant(type))) {
    return is_optional(leaf) ? std::optional<double>(*words) : std::nullopt;
  }
  const Word* held = held_value(leaf, words);
  return held == nullptr ? NAN : as_number(type.kind, *held, decimals);
}

}  // namespace

PageData PlottedVariable::data(Int decimals) {
  track.finish();
  PageData times = PageData::array(), values = PageData::array(), ramps = PageData::array();
  const bool has_ramps = std::ranges::any_of(track.changes(), &ValueTrack::Change::is_ramp);
  for (const ValueTrack::Change& change : track.changes()) {
    const bool can_ramp = !values.empty() && values.back().is_number() && std::isfinite(change.value);
    if (has_ramps) ramps.push_back(change.is_ramp && can_ramp ? 1 : 0);
    times.push_back(page_number(as_number(Kind::Time, change.time, decimals)));
    values.push_back(std::isnan(change.value) ? gap : page_number(change.value));
  }
  PageData data = {{"name", name}, {"role", role}};
  if (is_time) data["unit"] = "s";
  if (!members.empty()) data["members"] = members;
  if (track.span() != 0) data["thinned"] = as_number(Kind::Time, track.span(), decimals);
  if (is_sampled) data["sampled"] = true;
  if (has_ramps) data["ramps"] = std::move(ramps);
  data["times"] = std::move(times);
  data["values"] = std::move(values);
  return data;
}

StateVariables::StateVariables(Span<FieldInfo> state, TrackBudget& budget) {
  for (const FieldInfo& field : state) {
    for_each_leaf(field.name, *field.type, [&](const std::string& name, const TypeInfo& type) {
      const Kind kind = without_option(type).kind;
      const bool is_private = name.starts_with('_') || name.find("._") != std::string::npos;
      variables.push_back({is_container(kind) ? name + ".len()" : name, is_private ? "private" : "state",
                           ValueTrack(budget), kind == Kind::Time, members_shown(type),
                           is_optional(type) || kind != Kind::Real ? "none" : "nan"});
      types_.push_back(&type);
    });
  }
}

void StateVariables::add(Time time, const Word* state, Int decimals) {
  for (std::size_t index = 0; index < types_.size(); ++index) {
    if (const auto value = plotted_value(*types_[index], state, decimals)) variables[index].track.add({time, *value});
    state = skip_value(types_[index], state);
  }
}

void StateVariables::end(Time time) {
  for (PlottedVariable& variable : variables) {
    if (!variable.track.changes().empty()) variable.track.add({time, NAN});
  }
}

}  // namespace devs

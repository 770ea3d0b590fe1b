#include "runtime/host/experiment/design.h"

#include <algorithm>

#include "runtime/data/literal.h"
#include "runtime/data/messages.h"
#include "runtime/data/scalar.h"
#include "runtime/data/value_text.h"
#include "runtime/host/drive.h"
#include "runtime/host/leaves.h"

namespace devs {
namespace {

constexpr Word most_runs = Word{1} << 48;

// Fills in how the value is shown. Data from a file goes by the file's name.
void describe(SweptValue& value, const TypeInfo* type, const Word* words, const TimeBase& base) {
  const Int decimals = base.decimals;
  static constexpr TypeInfo string_type = {.kind = Kind::String, .fields = {}};
  if (type != nullptr) value.argument = respelled_as_source(*type, value.argument, base);
  std::vector<Word> name;
  if (value.argument.starts_with('@') || type == nullptr) {
    const std::string text = printable(value.argument.substr(type == nullptr ? 0 : 1), SIZE_MAX);
    append_string(text, name);
    type = &string_type;
    words = name.data();
  }
  value.label = value_text(type, words, Style::Str, decimals);
  value.cell = value_text(type, words, Style::Cell, decimals);
  value.json = value_text(type, words, Style::Json, decimals);
  const Kind kind = without_option(*type).kind;
  if (const Word* held = held_value(*type, words); held != nullptr && is_quantity(kind))
    value.number = as_number(kind, *held, decimals);
}

Axis read_axis(const Sweep& sweep, const ModelInfo& model, const TimeBase& base) {
  const std::size_t index = find_parameter(model, "--sweep", sweep.name);
  const ParameterInfo& parameter = model.parameters[index];
  const bool is_time = parameter.type != nullptr && without_option(*parameter.type).kind == Kind::Time;
  Axis axis{sweep.name, index, parameter.settable == 0, is_time, {}};
  for (const std::string& text : sweep.values) {
    SweptValue& value = axis.values.emplace_back();
    value.argument = text;
    if (axis.compiled_in) continue;
    value.words = read_parameter(model, base, "--sweep", {sweep.name, text});
    describe(value, parameter.type, value.words.data(), base);
  }
  return axis;
}

}  // namespace

ExperimentDesign::ExperimentDesign(const RunOptions& options, EngineProvider& provider,
                                   const ParameterValues& arguments)
    : options_(options),
      arguments_(arguments),
      time_base_(time_base_of(options, provider.info())),
      until_(until_of(options, provider.info())),
      replications_(std::max<Word>(options.replications, 1)),
      runs_(replications_) {
  for (const Sweep& sweep : options.sweeps) axes_.push_back(read_axis(sweep, provider.info(), time_base_));
  for (auto axis = axes_.rbegin(); axis != axes_.rend(); ++axis) {
    axis->stride = runs_ / replications_;
    if (__builtin_mul_overflow(runs_, axis->values.size(), &runs_)) runs_ = UINT64_MAX;
  }
  if (runs_ > most_runs) throw InputError("an experiment may have at most 2^48 runs");
  compile(provider);
}

void ExperimentDesign::compile(EngineProvider& provider) {
  std::vector<Axis*> compiled;
  Word count = 1;
  for (Axis& axis : axes_) {
    if (!axis.compiled_in) continue;
    compiled.push_back(&axis);
    count *= axis.values.size();
  }
  for (Word number = 0; number < count; ++number) {
    std::vector<Setting> settings;
    std::vector<SweptValue*> values;
    Word stride = count;
    for (Axis* axis : compiled) {
      stride /= axis->values.size();
      values.push_back(&axis->values[number / stride % axis->values.size()]);
      settings.push_back({axis->name, values.back()->argument});
    }
    const ModelInfo& model = engines_.emplace_back(provider.engine(settings, false))->info();
    for (std::size_t index = 0; index < compiled.size(); ++index) {
      const ParameterInfo& parameter = model.parameters[compiled[index]->parameter];
      describe(*values[index], parameter.type, parameter.value, time_base_);
    }
  }
}

const Engine& ExperimentDesign::engine(Word point) const {
  Word number = 0;
  for (const Axis& axis : axes_) {
    if (axis.compiled_in) number = number * axis.values.size() + axis.position(point);
  }
  return *engines_[number];
}

std::vector<const Word*> ExperimentDesign::parameters(Word point) const {
  std::vector<const Word*> pointers = arguments_.pointers();
  for (const Axis& axis : axes_) {
    if (!axis.compiled_in) pointers[axis.parameter] = axis.at(point).words.data();
  }
  return pointers;
}

}  // namespace devs

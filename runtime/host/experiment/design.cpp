#include "runtime/host/experiment/design.h"

#include <algorithm>

#include "runtime/data/csv_cell.h"
#include "runtime/data/literal.h"
#include "runtime/data/messages.h"
#include "runtime/data/scalar.h"
#include "runtime/data/spelling.h"
#include "runtime/data/value_text.h"
#include "runtime/host/drive.h"
#include "runtime/host/leaves.h"

namespace devs {
namespace {

constexpr Word most_runs = Word{1} << 48;
constexpr Word most_runs_for_precision = 10'000;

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

// Puts an error about a cell of --points in its place.
auto read_at(const std::string& place, const auto& read) try {
  return read(place.empty() ? "--sweep" : "--points");
} catch (const InputError& error) {
  if (place.empty()) throw;
  throw InputError(place, error.fault());
}

Axis read_axis(const Sweep& sweep, const ModelInfo& model, const TimeBase& base) {
  const std::size_t index =
      read_at(sweep.header_place, [&](const char* option) { return find_parameter(model, option, sweep.name); });
  const ParameterInfo& parameter = model.parameters[index];
  const bool is_time = parameter.type != nullptr && without_option(*parameter.type).kind == Kind::Time;
  Axis axis{sweep.name, index, parameter.settable == 0, is_time, {}, sweep.rows};
  for (const std::string& text : sweep.values) {
    const std::string place = sweep.places.empty() ? "" : sweep.places[axis.values.size()];
    SweptValue& value = axis.values.emplace_back();
    value.argument = text;
    if (axis.compiled_in) continue;
    value.words =
        read_at(place, [&](const char* option) { return read_parameter(model, base, option, {sweep.name, text}); });
    describe(value, parameter.type, value.words.data(), base);
  }
  return axis;
}

// As far as that can be done without the compiler.
SweptValue described(const std::string& text, const TypeInfo* type, const TimeBase& base) {
  SweptValue value;
  value.argument = text;
  try {
    if (type != nullptr && !text.starts_with('@')) value.words = read_literal(*type, text, base);
  } catch (const BadValue&) {
    type = nullptr;
  }
  describe(value, type, value.words.data(), base);
  return value;
}

}  // namespace

ExperimentDesign::ExperimentDesign(const RunOptions& options, EngineProvider& provider,
                                   const ParameterValues& arguments)
    : options_(options),
      model_(provider.info()),
      arguments_(arguments),
      time_base_(time_base_of(options, model_)),
      until_(until_of(options, model_)),
      every_(every_of(options, model_)),
      replications_(options.replications > 0     ? options.replications
                    : options.precisions.empty() ? 1
                                                 : most_runs_for_precision),
      runs_(replications_) {
  for (const Setting& log : options.logs) logs_.emplace_back(model_, log.name);
  for (const Sweep& sweep : options.sweeps) axes_.push_back(read_axis(sweep, model_, time_base_));
  const auto multiply = [this](Word factor) {
    if (__builtin_mul_overflow(runs_, factor, &runs_)) runs_ = UINT64_MAX;
  };
  for (auto axis = axes_.rbegin(); axis != axes_.rend(); ++axis) {
    axis->stride = points();
    axis->rows.empty() ? multiply(axis->values.size()) : void(rows_ = axis->rows.size());
  }
  multiply(rows_);
  if (runs_ > most_runs) throw InputError("an experiment may have at most 2^48 runs");
  compile_all(provider);
}

void ExperimentDesign::compile_all(EngineProvider& provider) {
  std::vector<const Axis*> compiled;
  Word count = 1;
  for (const Axis& axis : axes_) {
    if (!axis.compiled_in || !axis.rows.empty()) continue;
    compiled.push_back(&axis);
    count *= axis.values.size();
  }
  for (Word number = 0; number < rows_ * count; ++number) {
    Word point = number / count * (points() / rows_);
    Word stride = count;
    for (const Axis* axis : compiled) {
      stride /= axis->values.size();
      point += number / stride % axis->values.size() * axis->stride;
    }
    if (!variants_.contains(compiled_positions(point))) compile(provider, point);
  }
}

void ExperimentDesign::compile(EngineProvider& provider, Word point) {
  std::vector<Setting> settings;
  for (const Axis& axis : axes_) {
    if (axis.compiled_in) settings.push_back({axis.name, axis.at(point).argument});
  }
  Variant& variant = variants_[compiled_positions(point)];
  try {
    variant.engine = provider.engine(settings, false);
  } catch (const NoEngine& refusal) {
    if (!options_.keep_going) throw;
    variant.status = refusal.status;
  }
  for (Axis& axis : axes_) {
    if (!axis.compiled_in) continue;
    SweptValue& value = axis.values[axis.position(point)];
    if (variant.engine) {
      const ParameterInfo& parameter = variant.engine->info().parameters[axis.parameter];
      describe(value, parameter.type, parameter.value, time_base_);
    } else if (value.json.empty()) {
      value = described(value.argument, model_.parameters[axis.parameter].type, time_base_);
    }
  }
}

std::vector<std::size_t> ExperimentDesign::compiled_positions(Word point) const {
  std::vector<std::size_t> positions;
  for (const Axis& axis : axes_) {
    if (axis.compiled_in) positions.push_back(axis.position(point));
  }
  return positions;
}

std::optional<std::size_t> ExperimentDesign::position_of(const Axis& axis, const std::string& text) const {
  const SweptValue wanted = described(std::string(trimmed(text)), model_.parameters[axis.parameter].type, time_base_);
  const auto found = std::ranges::find_if(axis.values, [&](const SweptValue& value) {
    return value.json == wanted.json || value.argument == wanted.argument;
  });
  return found == axis.values.end() ? std::nullopt : std::optional(found - axis.values.begin());
}

std::string ExperimentDesign::label_of(Word point) const {
  std::string label;
  for (const Axis& axis : axes_)
    label += (label.empty() ? "" : " ") + axis.name + "=" + printable(axis.at(point).label, 40);
  return label;
}

std::string ExperimentDesign::cells_of(Word point) const {
  std::string cells;
  for (const Axis& axis : axes_) {
    append_csv_cell(cells, axis.at(point).cell);
    cells += ',';
  }
  return cells;
}

std::vector<const Word*> ExperimentDesign::parameters(Word point) const {
  std::vector<const Word*> pointers = arguments_.pointers();
  for (const Axis& axis : axes_) {
    if (!axis.compiled_in) pointers[axis.parameter] = axis.at(point).words.data();
  }
  return pointers;
}

}  // namespace devs

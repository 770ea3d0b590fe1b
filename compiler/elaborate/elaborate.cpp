#include "compiler/elaborate/elaborate.h"

#include <algorithm>

#include "compiler/elaborate/constants.h"
#include "compiler/elaborate/patterns.h"
#include "compiler/elaborate/refusals.h"
#include "compiler/elaborate/wiring.h"
#include "compiler/ir/wire.h"
#include "compiler/support/diagnostics/models.h"

namespace devsc {
namespace {

InstanceId as_instance(const Value& value) { return InstanceId(value.as_word()); }

class Elaborator : public Constants {
 public:
  Elaborator(Program& program, Network& network, Diagnostics& diagnostics, LongLets long_lets,
             const limits::Adjustable& budget, DynamicArrays dynamic_arrays)
      : Constants(program, network, diagnostics),
        network_(network),
        wiring_(network, diagnostics),
        refusals_(network, evaluator(), diagnostics),
        dynamic_arrays_(dynamic_arrays),
        long_lets_(long_lets),
        operations_for_lets_(budget.operations / 4),
        port_limit_(budget.ports),
        latest_offsets_(program.models.size()) {
    evaluator().limit_operations(budget.operations);
  }

  void make_all() {
    try {
      Value arguments = evaluator().call(program().root_arguments, {});
      Value::Items& values = arguments.own_items();
      promise({program().root}, 1, program()[program().root].where);
      make_component(program().root, {}, 0, {values.begin(), values.end()});
    } catch (const ModelError& error) {
      report_failure(error);
    }
    diagnostics().stop_if_errors();
    wiring_.finish();
  }

  void build(InstanceId instance, const Node& statement, std::span<Value> operands) override {
    if (statement.op == Op::Shape) return shape(instance, statement, operands);
    if (statement.op == Op::Select) return select(instance, statement, operands);
    if (statement.op == Op::Refuse) return refusals_.apply(statement, as_instance(operands[0]));
    if (statement.op == Op::Make)
      return make_component(statement.model, instance, statement.index,
                            operands.first(program()[statement.model].parameter_count));
    if (statement.op != Op::Couple) unexpected(statement);
    for (const Value& captured : operands.subspan(4)) evaluator().spend_on(captured, statement);
    wiring_.couple(instance, statement, operands);
  }

  const Value* root_argument(std::uint32_t parameter) override {
    const auto given = program().given_arguments.find(parameter);
    return given == program().given_arguments.end() ? nullptr : &given->second;
  }

  void leave_argument_to_run(InstanceId /*instance*/, const Node& statement, std::size_t argument) override {
    program()[statement.model].fields[argument].left_to_run = true;
  }

 private:
  ArrayPlace& array(InstanceId instance, std::uint32_t declaration) {
    return network_.arrays[network_[instance].first_array + declaration];
  }

  // One `let` may use a quarter of what all have left, so that many long ones cannot add up to a long silence.
  Value find_let(Field& field, InstanceId instance) {
    if (field.left_to_run || in_pattern_) return blank(field.type);
    const std::uint64_t others = evaluator().operations_left();
    const std::uint64_t allowed = long_lets_ == LongLets::Evaluate ? UINT64_MAX : operations_for_lets_ / 4;
    evaluator().limit_operations(allowed);
    Value value;
    try {
      value = evaluator().call(field.initialiser, instance);
    } catch (const ModelError&) {
      if (!evaluator().exhausted()) throw;
      field.left_to_run = true;
    } catch (const NotYetKnown&) {
      field.left_to_run = true;
    }
    if (long_lets_ == LongLets::LeaveToRun) operations_for_lets_ -= allowed - evaluator().operations_left();
    evaluator().limit_operations(others);
    return field.left_to_run ? blank(field.type) : value;
  }

  // One that reads a field which is left to the run is checked there.
  void check_assertion(FunctionId assertion, InstanceId instance) {
    if (in_pattern_) return;
    try {
      evaluator().call(assertion, instance);
    } catch (const NotYetKnown&) {
      return;
    }
  }

  void make_component(ModelId id, InstanceId parent, std::uint32_t declaration, std::span<Value> arguments) {
    const Model& model = program()[id];
    const InstanceId self(network_.instances.size());
    if (depth_ == limits::model_nesting) {
      too_large(network_.model_of(parent).components[declaration].where,
                "models are nested too deeply: the limit is 10,000 levels");
    }
    if (program().parallel) {
      refuse_windows(model.ta);
      for (const FunctionId process : model.processes) refuse_windows(process);
    }
    network_.atomic_count += model.atomic ? copies_ : 0;
    const std::uint32_t position = parent ? array(parent, declaration).size++ : 0;
    if (parent) network_.elements[array(parent, declaration).first_element + position] = self;
    network_.instances.push_back({.model = id,
                                  .parent = parent,
                                  .end = {},
                                  .declaration = declaration,
                                  .position = position,
                                  .first_field = static_cast<std::uint32_t>(network_.fields.size()),
                                  .first_port = network_.port_count,
                                  .first_array = static_cast<std::uint32_t>(network_.arrays.size())});
    for (const Component& component : model.components) {
      network_.arrays.push_back({static_cast<std::uint32_t>(network_.extents.size()), component.dimensions});
      network_.extents.resize(network_.extents.size() + component.dimensions);
    }
    std::ranges::move(arguments, std::back_inserter(network_.fields));
    for (std::uint32_t field = model.parameter_count; field < model.first_state; ++field) {
      Field& declared = program()[id].fields[field];
      network_.fields.push_back(declared.kind == FieldKind::Let ? find_let(declared, self)
                                                                : evaluator().call(declared.initialiser, self));
    }
    for (const FunctionId assertion : model.assertions) check_assertion(assertion, self);
    number_ports(self, model);
    if (!model.atomic) {
      ++depth_;
      evaluator().call(making(model.make), self);
      --depth_;
    }
    network_.instances[self.index()].end = InstanceId(network_.instances.size());
    if (!model.atomic) evaluator().call(model.wire, self);
    refusals_.survey(self);
    ruled_.clear();
  }

  const Function& making(FunctionId id) {
    if (!in_pattern_) return program()[id];
    const auto known = for_patterns_.find(id);
    return known != for_patterns_.end() ? known->second
                                        : for_patterns_[id] = with_only_constants(program(), program()[id]);
  }

  void fill_dynamic_array(InstanceId owner, const Component& declared, Extent first) {
    if (dynamic_arrays_ == DynamicArrays::FirstElements) {
      for (Int index = 0; index < first.size; ++index)
        evaluator().call(declared.maker, owner, std::array{Value::of_int(first.lo + index)});
      return;
    }
    network_.patterns.emplace_back(network_.instances.size());
    const bool was_in_pattern = std::exchange(in_pattern_, true);
    const std::size_t copies = std::exchange(copies_, copies_ * first.size);
    evaluator().call(making(declared.maker), owner, std::array{Value::of_int(first.lo)});
    in_pattern_ = was_in_pattern;
    copies_ = copies;
  }

  void refuse_windows(FunctionId function) {
    if (!program().has(function, OpensWindow) || !searched_for_windows_.insert(function).second) return;
    walk(program()[function].body, [&](const Node& node) {
      if (node.op == Op::Call) refuse_windows(node.callee());
      if (node.op == Op::Between) diagnostics().report(node.where, Diag::WindowInParallel);
    });
  }

  [[noreturn]] void too_large(Location where, const char* limit) { diagnostics().fatal(where, Diag::TooLarge, limit); }

  // Components count as soon as their array is declared, before any memory is set aside for them.
  void promise(const std::vector<ModelId>& models, std::size_t count, Location where) {
    const bool atomic = program()[models[0]].atomic;
    std::size_t& room = atomic ? room_for_atomic_ : room_for_coupled_;
    if (count > room) {
      too_large(where, atomic ? "too many atomic components: the limit is 2^24 (16,777,216)"
                              : "too many coupled components: the limit is 2^24 (16,777,216)");
    }
    room -= count;
  }

  void number_ports(InstanceId self, const Model& model) {
    Instance& instance = network_.instances[self.index()];
    std::vector<std::uint32_t>& offsets = network_.port_offsets;
    const std::size_t first = offsets.size();
    offsets.push_back(0);
    for (const std::vector<Port>* ports : {&model.inputs, &model.outputs}) {
      for (const Port& port : *ports) {
        const Int length = port.length_field ? network_.field(self, *port.length_field).as_int() : 1;
        if (length < 0) evaluator().fail(port.where, self, devs::Fault::NegativeLength, length);
        if (static_cast<std::size_t>(length) > port_limit_ - network_.port_count) {
          too_large(port.where, "too many ports: the limit is 2^28 (268,435,456)");
        }
        network_.port_count += length;
        offsets.push_back(network_.port_count - instance.first_port);
      }
    }
    std::optional<std::uint32_t>& latest = latest_offsets_[instance.model.index()];
    if (latest && std::equal(offsets.begin() + first, offsets.end(), offsets.begin() + *latest)) {
      offsets.resize(first);
    } else {
      latest = first;
    }
    instance.first_offset = *latest;
  }

  void shape(InstanceId instance, const Node& statement, std::span<Value> bounds) {
    ArrayPlace& made = array(instance, statement.index);
    std::size_t count = 1;
    for (std::size_t dimension = 0; dimension < made.dimensions; ++dimension) {
      const Int lo = bounds[2 * dimension].as_int();
      Int size = 0;
      if (__builtin_sub_overflow(bounds[2 * dimension + 1].as_int(), lo, &size)) size = INT64_MAX;
      if (size < 0) evaluator().fail(statement.where, instance, devs::Fault::NegativeLength, size);
      network_.extents[made.first_extent + dimension] = {lo, size};
      if (__builtin_mul_overflow(count, size, &count)) count = SIZE_MAX;
    }
    const Component& declared = network_.model_of(instance).components[statement.index];
    if (declared.dynamic && dynamic_arrays_ == DynamicArrays::Patterns) count = 1;
    promise(declared.models, count, statement.where);
    made.declared = true;
    made.first_element = network_.elements.size();
    network_.elements.resize(made.first_element + count);
    // One large array is the usual large network, and should not be copied as it grows.
    if (count > network_.instances.capacity()) network_.instances.reserve(network_.instances.size() + count);
    if (declared.dynamic) fill_dynamic_array(instance, declared, network_.extents[made.first_extent]);
  }

  void select(InstanceId instance, const Node& statement, std::span<Value> operands) {
    Selection& selection = network_.selections[instance];
    const auto kind = static_cast<SelectKind>(statement.index);
    std::vector<InstanceId> named;
    for (const Value& group : operands) {
      if (group.items().empty() && kind == SelectKind::Rule) return;
      for (const Value& child : group.items()) named.push_back(as_instance(child));
    }
    const auto refuse = [&](const std::string& why) { diagnostics().report(statement.where, Diag::BadSelect, why); };
    std::vector<InstanceId> sorted(named.begin() + (kind == SelectKind::Rule ? 1 : 0), named.end());
    std::ranges::sort(sorted);
    if (const auto twice = std::ranges::adjacent_find(sorted); twice != sorted.end()) {
      return refuse(fmt::format("`{}` is named twice", network_.path(*twice)));
    }
    if (kind == SelectKind::Any) selection.any = true;
    if (kind == SelectKind::List) {
      selection.has_list = true;
      selection.listed = std::move(named);
    } else if (kind == SelectKind::Rule) {
      if (!std::ranges::binary_search(sorted, named[0]))
        refuse("the component that a rule picks must be among those after `when`");
      if (!ruled_.insert(sorted).second) refuse("there is already a rule for this set of components");
      selection.rules.push_back({named[0], std::move(sorted)});
    }
  }

  void report_failure(const ModelError& error) {
    constexpr int most_notes = 6;
    const std::string whose = error.instance ? fmt::format(" (in {:.300})", network_.path(error.instance)) : "";
    Diagnostic& reported = report_error(error, whose);
    InstanceId instance = error.instance;
    for (int notes = 0; instance && instance != root_instance && notes < most_notes; ++notes) {
      const Component& declared = network_.declaration_of(instance);
      reported.note(declared.where, fmt::format("`{}` is made here", declared.name));
      instance = network_[instance].parent;
    }
  }

  Network& network_;
  Wiring wiring_;
  Refusals refusals_;
  DynamicArrays dynamic_arrays_;
  bool in_pattern_ = false;
  std::size_t copies_ = 1;  // that a run starts with, of what is being made
  std::map<FunctionId, Function> for_patterns_;
  LongLets long_lets_;
  std::uint64_t operations_for_lets_;
  std::size_t port_limit_;
  std::size_t room_for_atomic_ = limits::atomic_components;
  std::size_t room_for_coupled_ = limits::coupled_components;
  std::vector<std::optional<std::uint32_t>> latest_offsets_;  // by model
  std::set<std::vector<InstanceId>> ruled_;                   // the sets that have a rule, in the model being wired
  int depth_ = 0;
  std::set<FunctionId> searched_for_windows_;
};

void leave_nothing_to_run(Program& program) {
  for (Model& model : program.models) {
    for (Field& field : model.fields) field.left_to_run = false;
  }
}

Network make_network(Program& program, Diagnostics& diagnostics, LongLets long_lets, const limits::Adjustable& budget,
                     DynamicArrays dynamic_arrays) {
  Network network;
  network.program = &program;
  Elaborator elaborator(program, network, diagnostics, long_lets, budget, dynamic_arrays);
  elaborator.evaluate_all();
  diagnostics.stop_if_errors();
  try {
    if (program.root) elaborator.make_all();
  } catch (const NotYetKnown&) {
    if (long_lets == LongLets::Evaluate) {
      elaborator.refuse_c();
      throw CompileFailure();
    }
    // The structure needs a long `let`, so it must be found after all.
    leave_nothing_to_run(program);
    return make_network(program, diagnostics, LongLets::Evaluate, budget, dynamic_arrays);
  }
  diagnostics.stop_if_errors();
  return network;
}

bool has_dynamic_array(const Network& network) {
  return std::ranges::any_of(network.instances, [&](const Instance& instance) {
    return std::ranges::any_of((*network.program)[instance.model].components, &Component::dynamic);
  });
}

}  // namespace

Network elaborate(Program& program, Diagnostics& diagnostics, LongLets long_lets, const limits::Adjustable& budget,
                  DynamicArrays wanted) {
  leave_nothing_to_run(program);
  Network network = make_network(program, diagnostics, long_lets, budget, DynamicArrays::FirstElements);
  if (has_dynamic_array(network)) {
    if (wanted == DynamicArrays::Patterns) network = {};
    Network with_patterns = make_network(program, diagnostics, long_lets, budget, DynamicArrays::Patterns);
    if (wanted == DynamicArrays::Patterns) network = std::move(with_patterns);
  }
  remove_refusals(program);
  return network;
}

}  // namespace devsc

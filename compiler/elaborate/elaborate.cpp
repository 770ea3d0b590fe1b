#include "compiler/elaborate/elaborate.h"

#include <algorithm>

#include "compiler/elaborate/constants.h"
#include "compiler/elaborate/wiring.h"
#include "compiler/support/diagnostics/models.h"

namespace devsc {
namespace {

InstanceId as_instance(const Value& value) { return InstanceId(value.as_word()); }

class Elaborator : public Constants {
 public:
  Elaborator(Program& program, Network& network, Diagnostics& diagnostics, const limits::Adjustable& budget)
      : Constants(program, network, diagnostics),
        network_(network),
        wiring_(network, diagnostics),
        port_limit_(budget.ports),
        latest_offsets_(program.models.size()) {
    evaluator().limit_operations(budget.operations);
  }

  void make_all() {
    try {
      Value arguments = evaluator().call(program().root_arguments, {});
      Value::Items& values = arguments.own_items();
      promise(program().root, 1, program()[program().root].where);
      make(program().root, {}, 0, {values.begin(), values.end()});
    } catch (const ModelError& error) {
      report_failure(error);
    }
    diagnostics().stop_if_errors();
    wiring_.finish();
  }

  void build(InstanceId instance, const Node& statement, std::span<Value> operands) override {
    switch (statement.op) {
      case Op::Shape: shape(instance, statement, operands); break;
      case Op::Make:
        make(network_.model_of(instance).components[statement.index].model, instance, statement.index, operands);
        break;
      case Op::Couple:
        for (const Value& captured : operands.subspan(4)) evaluator().spend_on(captured, statement);
        wiring_.couple(instance, statement, operands);
        break;
      default: select(instance, statement, operands);
    }
  }

 private:
  ArrayPlace& array(InstanceId instance, std::uint32_t declaration) {
    return network_.arrays[network_[instance].first_array + declaration];
  }

  void make(ModelId id, InstanceId parent, std::uint32_t declaration, std::span<Value> arguments) {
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
    network_.atomic_count += model.atomic ? 1 : 0;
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
      network_.fields.push_back(evaluator().call(model.fields[field].initialiser, self));
    }
    for (const FunctionId assertion : model.assertions) evaluator().call(assertion, self);
    number_ports(self, model);
    if (!model.atomic) {
      ++depth_;
      evaluator().call(model.make, self);
      --depth_;
    }
    network_.instances[self.index()].end = InstanceId(network_.instances.size());
    if (!model.atomic) evaluator().call(model.wire, self);
    ruled_.clear();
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
  void promise(ModelId model, std::size_t count, Location where) {
    const bool atomic = program()[model].atomic;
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
    promise(network_.model_of(instance).components[statement.index].model, count, statement.where);
    made.first_element = network_.elements.size();
    network_.elements.resize(made.first_element + count);
    // One large array is the usual large network, and should not be copied as it grows.
    if (count > network_.instances.capacity()) network_.instances.reserve(network_.instances.size() + count);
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
    Diagnostic& reported = diagnostics().report(error.where, Diag::Evaluation, error.what() + whose);
    InstanceId instance = error.instance;
    for (int notes = 0; instance && instance != root_instance && notes < most_notes; ++notes) {
      const Component& declared =
          network_.model_of(network_[instance].parent).components[network_[instance].declaration];
      reported.note(declared.where, fmt::format("`{}` is made here", declared.name));
      instance = network_[instance].parent;
    }
  }

  Network& network_;
  Wiring wiring_;
  std::size_t port_limit_;
  std::size_t room_for_atomic_ = limits::atomic_components;
  std::size_t room_for_coupled_ = limits::coupled_components;
  std::vector<std::optional<std::uint32_t>> latest_offsets_;  // by model
  std::set<std::vector<InstanceId>> ruled_;                   // the sets that have a rule, in the model being wired
  int depth_ = 0;
  std::set<FunctionId> searched_for_windows_;
};

}  // namespace

Network elaborate(Program& program, Diagnostics& diagnostics, const limits::Adjustable& budget) {
  Network network;
  network.program = &program;
  Elaborator elaborator(program, network, diagnostics, budget);
  elaborator.evaluate_all();
  diagnostics.stop_if_errors();
  if (program.root) elaborator.make_all();
  diagnostics.stop_if_errors();
  return network;
}

}  // namespace devsc

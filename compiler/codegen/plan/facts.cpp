#include "compiler/codegen/plan/facts.h"

#include <algorithm>
#include <set>

#include "compiler/codegen/plan/origins.h"
#include "compiler/codegen/plan/same_code.h"

namespace devsc {
namespace {

// How a value depends on things: a set of these.
constexpr unsigned on_settings = 1;
constexpr unsigned on_component = 2;

class FactFinder {
 public:
  explicit FactFinder(const Closure& closure)
      : closure_(closure),
        network_(*closure.network),
        program_(*network_.program),
        facts_{std::vector<ModelFacts>(program_.models.size()), {}} {}

  Facts run() {
    survey_instances();
    survey_root_arguments();
    while (spread_dependence()) {
    }
    for (const ModelId id : facts_.used) {
      for (FieldFacts& field : of(id).fields) {
        if (field.settable) field.constant.reset();
        field.varies = field.varies && !field.constant && of(id).count > 1;
      }
    }
    for (const ModelId id : facts_.used) survey_code(id);
    if (!closure_.traced) narrow_fixed_ints();
    return std::move(facts_);
  }

 private:
  ModelFacts& of(ModelId id) { return facts_.models[id.index()]; }

  // Nothing is known of the arguments that its components will get.
  void note_pattern(ModelId id) {
    ModelFacts& facts = of(id);
    ++facts.count;
    facts.in_pattern = true;
    for (std::uint32_t field = 0; field < program_[id].first_state; ++field) {
      if (!program_[id].fields[field].is_const) facts.fields[field].settable = true;
      facts.fields[field].varies = true;
    }
  }

  void survey_instances() {
    InstanceId end_of_pattern = root_instance;
    for (std::size_t index = 0; index < network_.instances.size(); ++index) {
      const InstanceId instance(index);
      if (network_.is_pattern(instance)) end_of_pattern = std::max(end_of_pattern, network_[instance].end);
      const ModelId id = network_[instance].model;
      ModelFacts& facts = of(id);
      const std::uint32_t fixed = program_[id].first_state;
      if (facts.count++ == 0) {
        facts.example = instance;
        facts.tag = facts_.used.size();
        facts_.used.push_back(id);
        facts.fields.resize(program_[id].fields.size());
        for (std::uint32_t field = 0; field < fixed; ++field)
          facts.fields[field].constant = network_.field(instance, field);
        for (std::uint32_t field = 0; field < fixed; ++field)
          facts.fields[field].settable = program_[id].fields[field].left_to_run;
      }
      for (std::uint32_t field = 0; field < fixed; ++field) {
        std::optional<Value>& constant = facts.fields[field].constant;
        if (constant && *constant != network_.field(instance, field)) constant.reset();
      }
      if (instance < end_of_pattern) note_pattern(id);
    }
    for (const auto& [instance, selection] : network_.selections) {
      if (selection.any && !program_.parallel) of(network_[instance].model).selects_any = true;
    }
  }

  // A component's number in an array is often its only parameter, and needs few bytes.
  void narrow_fixed_ints() {
    for (std::size_t index = 0; index < network_.instances.size(); ++index) {
      const InstanceId instance(index);
      const ModelId id = network_[instance].model;
      for (std::uint32_t field = 0; field < program_[id].first_state; ++field) {
        FieldFacts& facts = of(id).fields[field];
        if (!facts.stored || facts.settable || of(id).in_pattern || program_[id].fields[field].type != int_type)
          continue;
        const Word bits = std::bit_width(network_.field(instance, field).as_word() | 1);
        facts.narrow_bytes = std::max(facts.narrow_bytes, std::bit_ceil((bits + 7) / 8));
      }
    }
  }

  static unsigned dependence(const FieldFacts& field) {
    return (field.settable ? on_settings : 0) | (field.varies ? on_component : 0);
  }

  unsigned dependence(ModelId owner, const Node& tree, const std::vector<unsigned>& locals) {
    unsigned found = 0;
    walk(tree, [&](const Node& node) {
      if (node.op == Op::RootArgument) found |= on_settings;
      if (node.op == Op::Local) found |= locals[node.index];
      if (node.op == Op::Field) found |= dependence(of(owner).fields[node.index]);
      if (node.op != Op::Call || !program_.has(node.callee(), ReadsFields)) return;
      for (const FieldFacts& field : of(owner).fields) found |= dependence(field);
    });
    return found;
  }

  // A run changes the parameters that it may set, and those whose defaults read them.
  void survey_root_arguments() {
    const Function& arguments = program_[program_.root_arguments];
    std::vector<unsigned> locals(arguments.locals.size());
    walk(arguments.body, [&](const Node& node) {
      if (node.op == Op::Declare) locals[node.index] = dependence(program_.root, node[0], locals);
      if (node.op != Op::MakeStruct || node.type != arguments.result) return;
      for (std::size_t parameter = 0; parameter < node.operands.size(); ++parameter) {
        if (dependence(program_.root, node[parameter], locals) != 0)
          of(program_.root).fields[parameter].settable = true;
      }
    });
  }

  // One round of passing dependence on to `let`s and to the parameters of components. Returns whether any grew.
  bool spread_dependence() {
    bool grew = false;
    const auto add = [&](FieldFacts& field, unsigned more) {
      grew = grew || (more & ~dependence(field)) != 0;
      field.settable = field.settable || (more & on_settings) != 0;
      field.varies = field.varies || (more & on_component) != 0;
    };
    std::vector<int> makers(program_.models.size());
    ++makers[program_.root.index()];
    for (const ModelId id : facts_.used) {
      const Model& model = program_[id];
      for (std::uint32_t field = model.parameter_count; field < model.first_state; ++field) {
        const Function& initialiser = program_[model.fields[field].initialiser];
        add(of(id).fields[field], dependence(id, initialiser.body, std::vector<unsigned>(initialiser.locals.size())));
      }
      if (model.atomic) continue;
      std::vector<unsigned> locals(program_[model.make].locals.size());
      walk(program_[model.make].body, [&](const Node& node) {
        if (node.op == Op::ForRange) locals[node.index] = on_component;
        if (node.op == Op::Declare) locals[node.index] = dependence(id, node[0], locals);
        if (node.op != Op::Make || of(node.model).count == 0) return;
        const ModelId child = node.model;
        const unsigned made_twice = ++makers[child.index()] > 1 ? on_component : 0;
        for (std::size_t parameter = 0; parameter < node.operands.size(); ++parameter) {
          add(of(child).fields[parameter], made_twice | dependence(id, node[parameter], locals));
        }
      });
    }
    return grew;
  }

  // Notes the fields that a function, and those that it calls, read from records.
  void note_reads(FunctionId id, bool while_making) {
    if (!id || (!while_making && !visited_.insert(id).second)) return;
    const Function& function = program_[id];
    walk(function.body, [&](const Node& node) {
      const ModelId owner = node.op == Op::FieldOf                  ? node.model
                            : node.op == Op::Field && !while_making ? function.owner
                                                                    : ModelId();
      if (owner && of(owner).count > 0) store(owner, node.index);
      if (node.op == Op::Call && program_.has(node.callee(), ReadsFields)) note_reads(node.callee(), false);
    });
  }

  void store(ModelId owner, std::uint32_t field) { of(owner).fields[field].stored = !of(owner).fields[field].constant; }

  void survey_code(ModelId id) {
    const Model& model = program_[id];
    ModelFacts& facts = of(id);
    const FunctionId confluent = program_.parallel ? model.confluent : FunctionId();
    std::vector<FunctionId> making = model.making_functions();
    std::vector<FunctionId> running = model.running_functions();
    // What only elaboration, the explorer or the other semantics runs is not compiled.
    std::erase(making, model.wire);
    std::erase_if(running, [&](FunctionId each) {
      return (each == model.confluent && !confluent) || std::ranges::count(model.accepting, each) > 0;
    });
    for (const std::vector<Port>* ports : {&model.inputs, &model.outputs}) {
      for (const Port& port : *ports) {
        // A tracer reads the length from the record.
        if (port.length_field && closure_.traced) facts.fields[*port.length_field].constant.reset();
        const bool is_gate =
            closure_.gates.contains({id, ports == &model.outputs, static_cast<std::uint32_t>(&port - ports->data())});
        if (port.length_field && (model.atomic || closure_.traced || is_gate)) store(id, *port.length_field);
      }
    }
    for (const std::vector<FunctionId>* functions : {&making, &running}) {
      for (const FunctionId function : *functions) {
        note_reads(function, functions == &making);
        facts.effects |= program_[function].effects;
      }
    }
    for (std::uint32_t field = model.first_state; field < model.fields.size(); ++field)
      facts.fields[field].stored = true;
    // A checkpoint makes each element again from its arguments.
    for (const Component& declared : model.components) {
      if (!declared.dynamic || program_.recipe.empty() || of(declared.models[0]).count == 0) continue;
      for (std::uint32_t field = 0; field < program_[declared.models[0]].parameter_count; ++field)
        store(declared.models[0], field);
    }
    if (model.ta) for_each_origin(program_, program_[model.ta], [&](const Node& origin) { note_lifetime(id, origin); });
    if (program_.parallel && facts.timed() && !model.inputs.empty()) facts.confluence = model.confluence;
    facts.defers = facts.confluence != Confluence::InternalFirst || (facts.timed() && lends_state(model));
    facts.has_bags = !model.inputs.empty() && (model.external || facts.confluence == Confluence::Block);
    facts.bags.resize(model.inputs.size());
    if (model.external) note_bags(facts, program_[model.external].body);
    if (facts.confluence == Confluence::Block) note_bags(facts, program_[confluent].body);
  }

  // Whether a message may still share a buffer with the state when `internal` runs.
  bool lends_state(const Model& model) const {
    const auto takes_bags = [&](ModelId id) { return static_cast<bool>(program_[id].external); };
    return program_.has(model.internal, WritesState) && std::ranges::any_of(model.outputs, is_managed, &Port::type) &&
           (program_.parallel || std::ranges::any_of(facts_.used, takes_bags));
  }

  static void note_bags(ModelFacts& facts, const Node& node) {
    if (node.op == Op::Sum && node[0].op == Op::Bag && node[0].operands.empty() && node.type != time_type) {
      facts.bags[node[0].index].summed = true;
      return;
    }
    if (node.op == Op::BagLength) facts.bags[node.index].counted = true;
    if (node.op == Op::Bag) facts.bags[node.index].listed = true;
    for (const Node& operand : node.operands) note_bags(facts, operand);
  }

  void note_lifetime(ModelId id, const Node& result) {
    ModelFacts& facts = of(id);
    if (constancy_of(program_, facts_, id, result) == Constancy::Shared) {
      const auto is_alike = [&](const Node* other) { return is_same(*other, result); };
      if (std::ranges::none_of(shared_[id], is_alike)) ++facts.shared_lifetimes;
      shared_[id].push_back(&result);
    } else if (const std::optional<Value> lifetime = known_value(network_, facts_, id, result)) {
      if (lifetime->as_int() != time_inf) facts.lifetimes.push_back(lifetime->as_int());
    } else {
      facts.free_lifetimes = true;
    }
  }

  const Closure& closure_;
  const Network& network_;
  const Program& program_;
  Facts facts_;
  std::set<FunctionId> visited_;
  std::map<ModelId, std::vector<const Node*>> shared_;  // the lifetimes of that kind
};

}  // namespace

Facts find_facts(const Closure& closure) { return FactFinder(closure).run(); }

}  // namespace devsc

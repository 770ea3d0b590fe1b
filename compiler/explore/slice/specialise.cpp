#include "compiler/explore/slice/specialise.h"

#include <set>

namespace devsc::explore {
namespace {

constexpr std::size_t most_separate_instances = 512;
constexpr std::size_t most_separate_nodes = 500'000;
constexpr std::size_t most_nodes_for_processes = 50'000;

constexpr Int longest_serial_step = Int{1} << 20;

bool is_same_place(const Node& a, const Node& b) {
  if (a.op != b.op || a.index != b.index) return false;
  return a.op == Op::Field || a.op == Op::Local || (a.op == Op::Member && is_same_place(a[0], b[0]));
}

// Marks `x += CONSTANT`, which `x = x + CONSTANT` becomes, unless x is a plain local.
void mark_counting(Node& node) {
  const auto adds_constant = [](const Node& sum) {
    return sum.primitive() == Primitive::AddInt && sum[1].op == Op::Literal && sum[1].value.as_int() > 0 &&
           sum[1].value.as_int() <= longest_serial_step;
  };
  if (node.op == Op::Assign && node[1].op == Op::Primitive && adds_constant(node[1]) &&
      is_same_place(node[0], node[1][0])) {
    Node update = node[1];
    update.op = Op::Update;
    update.type = nullptr;
    update.writes = true;
    node = std::move(update);
  }
  if (node.op == Op::Update && node[0].type == int_type && node[0].op != Op::Local && adds_constant(node))
    node.value = Value::of_bool(true);
}

bool is_about_streams(const Node& node) {
  if (node.op != Op::Service) return false;
  const Service service = node.service();
  return service == Service::StreamFamily || service == Service::NewStream || service == Service::GetStream ||
         service == Service::SetStream;
}

class Copier {
 public:
  Copier(const Program& source, Program& target, Purpose purpose, ProcessTime process_time)
      : source_(source), target_(target), verifies_(purpose == Purpose::Verify) {
    for (const auto& [name, function] : source.scheduler) scheduler_.insert(function);
    if (process_time == ProcessTime::Absolute) return;
    timeless_ = scheduler_;
    for (const Model& model : source.models) {
      if (model.lowered) timeless_.insert(model.ta);
    }
  }

  // Each copy of a model in process form brings a scheduler with it, which is large.
  bool has_room_for(ModelId original) const { return !source_[original].lowered || nodes_ <= most_nodes_for_processes; }

  ModelId copy(ModelId original) {
    Model model = source_[original];
    latest_.clear();
    for (std::size_t field = model.first_state; field < model.fields.size(); ++field) {
      redirect(model.fields[field].initialiser);
    }
    for (Port& input : model.inputs) redirect(input.handler);
    for (FunctionId& invariant : model.invariants) redirect(invariant);
    for (FunctionId& clause : model.accepting) redirect(clause);
    if (!verifies_) model.properties.clear();
    for (Property& property : model.properties) {
      redirect(property.trigger);
      redirect(property.goal);
    }
    for (FunctionId* member :
         {&model.init, &model.ta, &model.output, &model.internal, &model.external, &model.confluent}) {
      redirect(*member);
    }
    for (Coupling& coupling : model.couplings) {
      redirect(coupling.filter);
      redirect(coupling.translation);
      redirect(coupling.lane);
      for (FunctionId& index : coupling.address) redirect(index);
    }
    target_.models.push_back(std::move(model));
    return ModelId(target_.models.size() - 1);
  }

 private:
  void redirect(FunctionId& id) {
    if (id) id = copy(id);
  }

  // Both the scheduler and the library have a function that adds a span to `now`, and takes care not to overflow.
  void simplify_deadline(FunctionId original, Function& function) const {
    const auto of_scheduler = source_.scheduler.find("due_after");
    const bool is_schedulers = of_scheduler != source_.scheduler.end() && of_scheduler->second == original;
    if (!is_schedulers && (function.name != "_due_after" || !source_.in_library(function.where))) return;
    const Location where = function.where;
    const Node sum{Op::Primitive,
                   time_type,
                   where,
                   static_cast<std::uint32_t>(Primitive::AddTime),
                   {{Op::Now, time_type, where}, {Op::Local, time_type, where}}};
    function.body = {Op::Return, nullptr, where, 0, {sum}};
  }

  void simplify(Node& node) const {
    mark_counting(node);
    if (is_about_streams(node)) node = {node.type != nullptr ? Op::Zero : Op::Block, node.type, node.where};
    // The library's Sink adds finite times for a report, which cannot fail; but the slice would keep their loops.
    if (node.op == Op::Call && source_.in_library(node.where) && node.type == nullptr && !node.operands.empty() &&
        node[0].op == Op::Field && std::string_view(node[0].type->name) == "Quantiles") {
      node = {Op::Block, nullptr, node.where};
    }
    // How many of its name came before a process only picks its streams.
    if (node.op == Op::Call && !source_.scheduler.empty() && node.callee() == source_.scheduler.at("Scheduler.add"))
      node.operands[2] = {Op::Zero, int_type, node.where};
  }

  FunctionId copy(FunctionId original) {
    const bool shared = source_[original].recursive || scheduler_.contains(original) || nodes_ > most_separate_nodes;
    if (const auto known = latest_.find(original); shared && known != latest_.end()) return known->second;
    const FunctionId id(target_.functions.size());
    target_.functions.emplace_back();
    latest_[original] = id;
    Function function = source_[original];
    if (verifies_) simplify_deadline(original, function);
    walk(function.body, [&](Node& node) {
      ++nodes_;
      if (verifies_ && !scheduler_.contains(original)) simplify(node);
      if (node.op == Op::Now && timeless_.contains(original)) node.op = Op::Zero;
      if (node.op == Op::Call) node.index = copy(FunctionId(node.index)).index();
    });
    target_[id] = std::move(function);
    return id;
  }

  const Program& source_;
  Program& target_;
  bool verifies_;
  std::map<FunctionId, FunctionId> latest_;  // within one model: no copy serves two
  std::set<FunctionId> scheduler_, timeless_;
  std::size_t nodes_ = 0;
};

}  // namespace

Network specialise(const Network& network, Program& program, Purpose purpose, ProcessTime process_time) {
  Network specialised = network;
  specialised.program = &program;
  Copier copier(*network.program, program, purpose, process_time);
  std::map<ModelId, ModelId> copies;
  for (Instance& instance : specialised.instances) {
    ModelId& copy = copies[instance.model];
    const bool is_separate = network.instances.size() <= most_separate_instances && copier.has_room_for(instance.model);
    if (!copy || is_separate) copy = copier.copy(instance.model);
    instance.model = copy;
  }
  return specialised;
}

}  // namespace devsc::explore

#include "compiler/explore/slice/specialise.h"

#include <set>

namespace devsc::explore {
namespace {

constexpr std::size_t most_separate_instances = 512;
constexpr std::size_t most_separate_nodes = 500'000;
constexpr std::size_t most_nodes_for_processes = 50'000;

class Copier {
 public:
  Copier(const Program& source, Program& target, ProcessTime process_time) : source_(source), target_(target) {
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

  FunctionId copy(FunctionId original) {
    const bool shared = source_[original].recursive || scheduler_.contains(original) || nodes_ > most_separate_nodes;
    if (const auto known = latest_.find(original); shared && known != latest_.end()) return known->second;
    const FunctionId id(target_.functions.size());
    target_.functions.emplace_back();
    latest_[original] = id;
    Function function = source_[original];
    walk(function.body, [&](Node& node) {
      ++nodes_;
      if (node.op == Op::Now && timeless_.contains(original)) node.op = Op::Zero;
      if (node.op == Op::Call) node.index = copy(FunctionId(node.index)).index();
    });
    target_[id] = std::move(function);
    return id;
  }

  const Program& source_;
  Program& target_;
  std::map<FunctionId, FunctionId> latest_;  // within one model: no copy serves two
  std::set<FunctionId> scheduler_, timeless_;
  std::size_t nodes_ = 0;
};

}  // namespace

Network specialise(const Network& network, Program& program, ProcessTime process_time) {
  Network specialised = network;
  specialised.program = &program;
  Copier copier(*network.program, program, process_time);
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

// Reaches the parts of a component's record, and calls its code.
#pragma once

#include "compiler/codegen/emit/emitter.h"

namespace devsc {

// Every function of the program takes the run, the running component's record, its random streams and a scratch
// pointer, and then its own parameters, which it borrows or consumes (last_uses.h). It returns an owned result.
// The scratch pointer is to the `keep` flag in an external transition, and to the fields that are not stored while a
// component is made.
// One that draws has a copy of its own for models in process form.
llvm::Function* compiled(Unit& unit, FunctionId id, bool process_form);

// One that gives a scalar expression of that function, which needs only the first parameter.
llvm::Function* compiled_part(Unit& unit, FunctionId id, const Node& part);

// Sends a borrowed value from an output of `self`, or from a root input if `self` is the root and `output` is false.
llvm::Function* sender(Unit& unit, ModelId model, bool output, std::uint32_t port);

// Hands a borrowed value to a port that is addressed.
void deliver(Emitter& out, const PortRef& port, llvm::Value* record, llvm::Value* lane, llvm::Value* value);

// Makes a component: (run, its siblings' Children, random key, guardian, arguments...).
llvm::Function* constructor(Unit& unit, ModelId model);

llvm::Function* root_constructor(Unit& unit);

// devs::ChildDeclaration::remake
llvm::Function* element_remaker(Unit& unit, ModelId owner, std::uint32_t declaration);

// Gives the value of a report of `self`, owned.
llvm::Function* reporter(Unit& unit, ModelId model, std::uint32_t report);

// Evaluates `ta` and reschedules `self`.
llvm::Function* restarter(Unit& unit, ModelId model);

// Defines the functions that the step loop leaves to the model.
void define_transitions(Unit& unit);

// Defines the model's CompiledModel under this name, with all the code that it needs.
void define_model(Unit& unit, const std::string& symbol);

// An Emitter for code that runs as a component of one model.
class RecordEmitter : public Emitter {
 public:
  RecordEmitter(Unit& target, llvm::Function* function, ModelId model, bool has_self = true)
      : Emitter(target, function, has_self), id(model) {}

  const Model& model() const { return program[id]; }
  const ModelFacts& facts() const { return blueprint.facts[id]; }
  const RecordLayout& layout() const { return blueprint.layout(id); }
  V part(const std::optional<Word>& where) { return offset(self, *where); }

  V field_address(ModelId owner, V record, std::uint32_t index) {
    return at_home(program[owner].fields[index].type, offset(record, blueprint.layout(owner).fields[index]),
                   {&program[owner], index});
  }

  // A field that is constant or stored, borrowed.
  V field(ModelId owner, V record, std::uint32_t index) {
    const Type type = program[owner].fields[index].type;
    if (const std::optional<Value>& known = blueprint.facts[owner].fields[index].constant)
      return constant(type, *known);
    V address = field_address(owner, record, index);
    const Word bytes = blueprint.facts[owner].fields[index].narrow_bytes;
    return bytes == 0 ? load(type, address) : widen(read(getIntNTy(8 * bytes), address, "narrow"));
  }

  // Calls a member of the model. Null arguments, which stand for signals, are left out.
  V run_member(FunctionId function, const std::vector<V>& arguments = {}, V scratch = nullptr) {
    std::vector<V> all{run, self, layout().streams ? part(layout().streams) : unit.null,
                       scratch != nullptr ? scratch : unit.null};
    std::ranges::copy_if(arguments, std::back_inserter(all), [](V value) { return value != nullptr; });
    return CreateCall(compiled(unit, function, model().process_form), all);
  }

  void restart() { CreateCall(restarter(unit, id), {run, self}); }

  // Whether the component that is being made is not one of a checkpoint.
  V is_afresh() { return program.recipe.empty() ? getTrue() : CreateNot(kernel("is_restoring", {run})); }

  // The block of routes of a component of this model.
  V routes_of(ModelId model, V record);

  // addresses.cpp
  // The Children or the Elements that a declaration's name stands for.
  V children_named(ModelId owner, V record, std::uint32_t declaration);
  // `check` gets whether an index is out of range, and the index.
  V indexed_child(V children, std::size_t dimensions, const std::function<V(std::size_t)>& index,
                  const std::function<void(V, V)>& check);
  // `arguments` are those of the coupling's functions.
  void pass_open(const Coupling& coupling, const std::vector<V>& arguments);

  // bags.cpp. `lane` is null unless the port is an array.
  void make_bags();
  void add_to_bag(std::uint32_t port, V lane, V borrowed_value);
  V bag_list(std::uint32_t port, V lane);
  V bag_length(std::uint32_t port, V lane);
  V bag_sum(std::uint32_t port, Location where);
  void empty_bags();

  const ModelId id;  // none in a function that belongs to no model

 private:
  V lane_address(const BagLayout& bag, V lane);
  llvm::Type* sum_type(std::uint32_t port);
};

// transitions.cpp
void run_handler(RecordEmitter& out, const Destination& end, llvm::Value* lane, llvm::Value* value);

// messages.cpp
void define_handle(Unit& unit);
void prefetch_receivers(RecordEmitter& out);

// prefetch.cpp
void prefetch_timers(RecordEmitter& out);
void prefetch_process(RecordEmitter& out);
void prefetch_for_start(RecordEmitter& out);

// A name that is unique in the module, and readable in a profile.
inline std::string symbol(const Program& program, ModelId model, const std::string& what) {
  return program[model].name + "." + std::to_string(model.index()) + "." + what;
}

}  // namespace devsc

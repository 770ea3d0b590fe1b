// Making components, and reading them from reports and invariants. In code, a component is its record's address.
#include <algorithm>

#include "compiler/codegen/emit/code_emitter.h"

namespace devsc {

using V = Emitter::V;

namespace {

Word extent_offset(std::size_t dimension, Word member) {
  return sizeof(devs::Children) + dimension * sizeof(devs::Extent) + member;
}

bool uses_streams(const Blueprint& blueprint) {
  return std::ranges::any_of(blueprint.facts.used, [&](ModelId id) { return blueprint.facts[id].has_streams(); });
}

class Constructor : public RecordEmitter {
 public:
  Constructor(Unit& target, llvm::Function* function, ModelId model) : RecordEmitter(target, function, model, false) {}

  void emit_body() {
    V key = argument(2);
    V guardian = argument(3);
    self = kernel("place",
                  {run, argument(1), word(facts().tag), getInt1(layout().tagged), getInt1(layout().ordered), guardian});
    scratch_ = stack_space(layout().scratch_size);
    if (layout().streams) kernel("seed", {part(layout().streams), key});
    if (layout().streams && model().process_form) kernel("seed_process_form", {part(layout().streams)});
    set_fixed_fields();
    if (model().atomic) {
      start();
    } else {
      write(key, offset(scratch_, scratch_key), "key");
      write(model().invariants.empty() ? guardian : self, offset(scratch_, scratch_guardian), "guardian");
      run_member(model().make, {}, scratch_);
    }
    for (std::uint32_t index = model().parameter_count; index < model().first_state; ++index) {
      const Type type = model().fields[index].type;
      if (!facts().fields[index].constant && !facts().fields[index].stored) release(type, load(type, address(index)));
    }
    CreateRetVoid();
  }

 private:
  V address(std::uint32_t field) {
    return offset(facts().fields[field].stored ? self : scratch_, layout().fields[field]);
  }

  void set_fixed_fields() {
    for (std::uint32_t index = 0; index < model().first_state; ++index) {
      const Field& declared = model().fields[index];
      if (facts().fields[index].constant) continue;
      V value = declared.initialiser ? run_member(declared.initialiser, {}, scratch_) : argument(4 + index);
      if (!declared.initialiser && facts().fields[index].stored) retain(declared.type, value);
      const Word bytes = facts().fields[index].narrow_bytes;
      bytes == 0 ? store(declared.type, address(index), value)
                 : write(CreateTrunc(value, getIntNTy(8 * bytes)), address(index), "narrow");
    }
    // The compiler has checked them for the values that it knows.
    if (std::ranges::none_of(facts().fields, &FieldFacts::settable)) return;
    for (const FunctionId assertion : model().assertions) run_member(assertion, {}, scratch_);
  }

  void start() {
    if (layout().routes)
      write(CreateTrunc(kernel("placed_routes", {run}), getIntNTy(8 * blueprint.route_bytes)), part(layout().routes),
            "routes");
    if (layout().scan_slot)
      write(CreateTrunc(kernel("scan_slot", {run, self}), getInt8Ty()), part(layout().scan_slot), "scan slot");
    kernel("check_parameters", {run, getFalse()});
    make_bags();
    for (std::uint32_t index = model().first_state; index < model().fields.size(); ++index) {
      store(model().fields[index].type, address(index), run_member(model().fields[index].initialiser, {}, scratch_));
    }
    if (model().init) run_member(model().init, {}, scratch_);
    kernel("begin_life", {self});
    restart();
    kernel("began_life", {run, self});
    kernel("check_parameters", {run, getTrue()});
  }

  V scratch_ = nullptr;
};

}  // namespace

llvm::Function* constructor(Unit& unit, ModelId model) {
  const Model& made = unit.program[model];
  std::vector<llvm::Type*> parameters{unit.pointer, unit.pointer, unit.type_of(int_type), unit.pointer};
  for (std::uint32_t index = 0; index < made.parameter_count; ++index)
    parameters.push_back(unit.type_of(made.fields[index].type));
  return unit.function(symbol(unit.program, model, "construct"), unit.type_of(nullptr), parameters,
                       [&unit, model](llvm::Function* function) { Constructor(unit, function, model).emit_body(); });
}

llvm::Function* reporter(Unit& unit, ModelId model, std::uint32_t report) {
  const Report& declared = unit.program[model].reports[report];
  return unit.function(symbol(unit.program, model, "report." + declared.name), unit.type_of(declared.type),
                       {unit.pointer, unit.pointer}, [&unit, &declared, model, report](llvm::Function* function) {
                         RecordEmitter out(unit, function, model);
                         if (out.model().atomic) {
                           out.CreateRet(out.run_member(declared.function));
                           return;
                         }
                         const ReportCache cache = out.layout().reports[report];
                         V epoch = out.kernel("report_epoch", {out.run});
                         out.when(out.CreateICmpNE(out.load(int_type, out.part(cache.epoch)), epoch), [&] {
                           out.replace(declared.type, out.part(cache.value), out.run_member(declared.function));
                           out.store(int_type, out.part(cache.epoch), epoch);
                         });
                         V value = out.load(declared.type, out.part(cache.value));
                         out.retain(declared.type, value);
                         out.CreateRet(value);
                       });
}

V CodeEmitter::component(const Node& node) {
  if (node.op == Op::Self) return self;
  V record = plain(node[0]);
  // If its model has no components, then finding one has already failed.
  if (blueprint.facts[node.model].count == 0) {
    return llvm::Constant::getNullValue(node.op == Op::Child || node.op == Op::ChildAt ? unit.pointer
                                                                                       : unit.type_of(node.type));
  }
  if (node.op == Op::FieldOf) return field(node.model, record, node.index);
  if (node.op == Op::ReportOf) return CreateCall(reporter(unit, node.model, node.index), {run, record});

  V children = offset(record, blueprint.layout(node.model).children[node.index]);
  if (node.op == Op::ChildCount) return kernel("child_count", {children});
  if (node.op == Op::ChildAt) return kernel("child", {run, children, plain(node[1])});
  V name = unit.text(program[node.model].components[node.index].name);
  if (node.operands.size() == 1)
    fail_if(CreateIsNull(kernel("child_count", {children})), node.where, devs::Fault::NoSuchComponent, name);
  V position = word(0);
  for (std::size_t dimension = 0; dimension + 1 < node.operands.size(); ++dimension) {
    V index = plain(node[dimension + 1]);
    V size = read(getInt64Ty(), offset(children, extent_offset(dimension, offsetof(devs::Extent, size))), "extent");
    V along = CreateSub(
        index, read(getInt64Ty(), offset(children, extent_offset(dimension, offsetof(devs::Extent, lo))), "extent"));
    fail_if(CreateICmpUGE(along, size), node.where, devs::Fault::ComponentIndex, index, name);
    position = CreateAdd(CreateMul(position, size), along);
  }
  return kernel("child", {run, children, position});
}

void CodeEmitter::shape(const Node& node) {
  V children = offset(self, layout().children[node.index]);
  V count = word(1);
  for (std::size_t dimension = 0; 2 * dimension < node.operands.size(); ++dimension) {
    V lo = plain(node[2 * dimension]);
    V size = CreateSub(plain(node[2 * dimension + 1]), lo);
    write(lo, offset(children, extent_offset(dimension, offsetof(devs::Extent, lo))), "extent");
    write(size, offset(children, extent_offset(dimension, offsetof(devs::Extent, size))), "extent");
    count = CreateMul(count, size);
  }
  kernel("shape", {run, children, count});
}

void CodeEmitter::make(const Node& node) {
  const Component& declared = model().components[node.index];
  if (blueprint.facts[declared.model].count == 0) return;
  const std::vector<Operand> operands = evaluate_operands(node);
  V key = word(0);
  if (uses_streams(blueprint)) {
    key = kernel("key_with_name", {read(getInt64Ty(), offset(scratch_, scratch_key), "key"),
                                   word(devs::name_digest(declared.name.c_str()))});
    for (V index : std::span(counters_).last(declared.dimensions)) key = kernel("key_with_index", {key, index});
  }
  std::vector<V> arguments{run, offset(self, layout().children[node.index]), key,
                           read(unit.pointer, offset(scratch_, scratch_guardian), "guardian")};
  for (const Operand& operand : operands) arguments.push_back(operand.value);
  CreateCall(constructor(unit, declared.model), arguments);
  drop(operands);
}

llvm::Function* root_constructor(Unit& unit) {
  return unit.function("construct", unit.type_of(nullptr), {unit.pointer}, [&unit](llvm::Function* function) {
    const Program& program = unit.program;
    const Model& root = program[program.root];
    Emitter out(unit, function, false);
    out.kernel("check_parameters", {out.run, out.getTrue()});
    V given = out.CreateCall(compiled(unit, program.root_arguments, false), {out.run, unit.null, unit.null, unit.null});
    V key = uses_streams(unit.blueprint) ? out.kernel("run_key", {out.run}) : out.word(0);
    if (root.atomic) key = out.kernel("key_with_name", {key, out.word(devs::name_digest(root.name.c_str()))});
    std::vector<V> arguments{out.run, unit.null, key, unit.null};
    for (unsigned index = 0; index < root.parameter_count; ++index)
      arguments.push_back(out.CreateExtractValue(given, index));
    out.CreateCall(constructor(unit, program.root), arguments);
    out.release(program[program.root_arguments].result, given);
    out.kernel("check_parameters", {out.run, out.getFalse()});
    out.CreateRetVoid();
  });
}

}  // namespace devsc

// Making components, and reading them from reports and invariants. In code, a component is its record's address, as an
// int.
#include <algorithm>

#include "compiler/codegen/emit/code_emitter.h"
#include "compiler/ir/primitive.h"
#include "runtime/kernel/run.h"
#include "runtime/kernel/running_sum.h"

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
    if (layout().routes)
      write(CreateTrunc(kernel("placed_routes", {run}), getIntNTy(8 * blueprint.route_bytes)), part(layout().routes),
            "routes");
    scratch_ = stack_space(layout().scratch_size);
    if (layout().streams) kernel("seed", {part(layout().streams), key});
    if (layout().streams && model().process_form) kernel("seed_process_form", {part(layout().streams)});
    set_fixed_fields();
    if (model().atomic) {
      start();
    } else {
      write(key, offset(scratch_, scratch_key), "key");
      write(model().invariants.empty() ? guardian : self, offset(scratch_, scratch_guardian), "guardian");
      initialise_state();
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
    if (!facts().in_pattern && std::ranges::none_of(facts().fields, &FieldFacts::settable)) return;
    for (const FunctionId assertion : model().assertions) run_member(assertion, {}, scratch_);
  }

  // A coupled model has only that of its properties.
  void initialise_state() {
    for (std::uint32_t index = model().first_state; index < model().fields.size(); ++index) {
      store(model().fields[index].type, address(index), run_member(model().fields[index].initialiser, {}, scratch_));
    }
  }

  void start() {
    if (layout().scan_slot)
      write(CreateTrunc(kernel("scan_slot", {run, self}), getInt8Ty()), part(layout().scan_slot), "scan slot");
    kernel("check_parameters", {run, getFalse()});
    make_bags();
    when(is_afresh(), [&] {
      initialise_state();
      if (model().init) run_member(model().init, {}, scratch_);
    });
    kernel("begin_life", {self});
    when(is_afresh(), [&] { restart(); });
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
  if (node.op == Op::Self) return CreatePtrToInt(self, getInt64Ty());
  if (node.op == Op::LoopIndex) return load(int_type, offset(self, layout().cursors[node.index]));
  if (node.op == Op::SenderIndex) return kernel("sender_index", {children_named(id, self, node.index)});
  V record = CreateIntToPtr(plain(node[0]), unit.pointer);
  // If its model has no components, then finding one has already failed.
  if (blueprint.facts[node.model].count == 0) return llvm::Constant::getNullValue(unit.type_of(node.type));
  if (node.op == Op::MadeAs) return CreateICmpEQ(kernel("model_of", {record}), word(blueprint.facts[node.model].tag));
  if (node.op == Op::FieldOf) return field(node.model, record, node.index);
  if (node.op == Op::ReportOf) return CreateCall(reporter(unit, node.model, node.index), {run, record});

  V children = children_named(node.model, record, node.index);
  const bool dynamic = program[node.model].components[node.index].dynamic;
  if (node.op == Op::ChildCount) return kernel(dynamic ? "element_count" : "child_count", {children});
  if (node.op == Op::HasChild) return CreateIsNotNull(kernel("element", {run, children, plain(node[1])}));
  V found = node.op == Op::ChildAt ? kernel(dynamic ? "element_at" : "child", {run, children, plain(node[1])})
                                   : child(node, children);
  return CreatePtrToInt(found, getInt64Ty());
}

V CodeEmitter::child(const Node& node, V children) {
  const Component& declared = program[node.model].components[node.index];
  V name = unit.text(declared.name);
  if (declared.dynamic) {
    V index = plain(node[1]);
    V element = kernel("element", {run, children, index});
    fail_if(CreateIsNull(element), node.where, devs::Fault::NoSuchElement, name, index);
    return element;
  }
  if (declared.dimensions == 0)
    fail_if(CreateIsNull(kernel("child_count", {children})), node.where, devs::Fault::NoSuchComponent, name);
  return indexed_child(
      children, declared.dimensions, [&](std::size_t dimension) { return plain(node[dimension + 1]); },
      [&](V outside, V index) { fail_if(outside, node.where, devs::Fault::ComponentIndex, index, name); });
}

bool CodeEmitter::running_sum(const Node& loop) {
  if (!id || !blueprint.arrays_in_order) return false;
  const auto& sums = layout().running_sums;
  const auto found = std::ranges::find(sums, &loop, [](const auto& each) { return each.first.loop; });
  if (found == sums.end()) return false;
  const auto& [sum, place] = *found;
  const Node& element = *sum.element;
  V lo = plain(loop[0]);
  V hi = plain(loop[1]);
  V summing = stack_space(sizeof(devs::Summing));
  const Loop targets{block(), block(), cleanups_.size()};
  // Finding the array's owner may fail, which an empty loop must not.
  llvm::BasicBlock* begin = block();
  CreateCondBr(CreateICmpSLT(lo, hi), begin, targets.after);
  SetInsertPoint(begin);
  V array = children_named(element.model, CreateIntToPtr(plain(element[0]), unit.pointer), element.index);
  V first = element.op == Op::ChildAt
                ? word(0)
                : read(getInt64Ty(), offset(array, extent_offset(0, offsetof(devs::Extent, lo))), "extent");
  kernel_at("begin_sum", loop.where,
            {summing, offset(self, place), unit.type_info(program.types->list_of(int_type)), array, first, lo, hi});
  llvm::BasicBlock* head = block();
  llvm::BasicBlock* body = block();
  CreateBr(head);
  SetInsertPoint(head);
  V goes_on = sum.extreme == nullptr
                  ? kernel("next_term", {run, summing, locals_[loop.index], locals_[sum.total]})
                  : kernel_at("next_entrant", loop.where,
                              {summing, locals_[loop.index], locals_[sum.total], unit.type_info((*sum.extreme)[0].type),
                               getInt1(info(sum.extreme->primitive()).spelling == "max")});
  CreateCondBr(goes_on, body, targets.after);
  SetInsertPoint(body);
  loop_body(loop, targets, load(int_type, locals_[loop.index]));
  CreateBr(head);
  SetInsertPoint(targets.after);
  return true;
}

V CodeEmitter::key_of(const Component& declared) {
  if (!uses_streams(blueprint)) return word(0);
  return kernel("key_with_name", {read(getInt64Ty(), offset(scratch_, scratch_key), "key"),
                                  word(devs::name_digest(declared.name.c_str()))});
}

void CodeEmitter::shape(const Node& node) {
  V children = offset(self, layout().children[node.index]);
  if (const Component& declared = model().components[node.index]; declared.dynamic) {
    kernel("shape_elements",
           {run, children, key_of(declared), read(unit.pointer, offset(scratch_, scratch_guardian), "guardian")});
    V first = plain(node[0]);
    V count = CreateSub(plain(node[1]), first);
    return repeat(CreateSelect(is_afresh(), count, word(0)),
                  [&](V position) { run_member(declared.maker, {CreateAdd(first, widen(position))}); });
  }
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
  if (blueprint.facts[node.model].count == 0) return;
  const std::vector<Operand> operands = evaluate_operands(node);
  V children = offset(self, layout().children[node.index]);
  const auto construct = [&](V siblings, V key, V guardian) {
    std::vector<V> arguments{run, siblings, key, guardian};
    for (const Operand& operand : std::span(operands).first(program[node.model].parameter_count))
      arguments.push_back(operand.value);
    CreateCall(constructor(unit, node.model), arguments);
  };
  if (declared.dynamic) {
    V outer = stack_space(sizeof(devs::Making));
    V key =
        kernel("begin_element", {run, self, children, operands.back().value, getInt1(uses_streams(blueprint)), outer});
    construct(unit.null, key, kernel("guardian_of", {run, children}));
    kernel("end_element", {run, outer});
  } else {
    V key = key_of(declared);
    for (V index : std::span(counters_).last(uses_streams(blueprint) ? declared.dimensions : 0))
      key = kernel("key_with_index", {key, index});
    construct(children, key, read(unit.pointer, offset(scratch_, scratch_guardian), "guardian"));
  }
  drop(operands);
}

llvm::Function* element_remaker(Unit& unit, ModelId owner, std::uint32_t declaration) {
  const auto define = [&unit, owner, declaration](llvm::Function* function) {
    RecordEmitter out(unit, function, owner);
    const ModelId id = out.model().components[declaration].models[0];
    const Model& made = unit.program[id];
    V elements = out.part(out.layout().children[declaration]);
    V outer = out.stack_space(sizeof(devs::Making));
    V key = out.kernel("begin_element", {out.run, out.self, elements, out.argument(2), out.getFalse(), outer});
    std::vector<V> arguments{out.run, unit.null, key, out.kernel("guardian_of", {out.run, elements})};
    Word offset = 0;
    for (const Field& parameter : std::span(made.fields).first(made.parameter_count)) {
      arguments.push_back(out.load(parameter.type, out.offset(out.argument(3), offset)));
      offset += devs::align_up(parameter.type->size, sizeof(Word));
    }
    out.CreateCall(constructor(unit, id), arguments);
    out.kernel("end_element", {out.run, outer});
    out.CreateRetVoid();
  };
  return unit.function(symbol(unit.program, owner, "remake." + std::to_string(declaration)), unit.type_of(nullptr),
                       {unit.pointer, unit.pointer, unit.type_of(int_type), unit.pointer}, define);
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
    for (unsigned index = 0; index < root.parameter_count; ++index) {
      arguments.push_back(out.CreateExtractValue(given, index));
      if (program.recipe.empty() || !program.settable[index]) continue;
      const Type type = root.fields[index].type;
      out.kernel("keep_argument", {out.run, unit.type_info(type), out.spill(type, arguments.back())});
    }
    out.CreateCall(constructor(unit, program.root), arguments);
    out.release(program[program.root_arguments].result, given);
    out.kernel("check_parameters", {out.run, out.getFalse()});
    out.CreateRetVoid();
  });
}

}  // namespace devsc

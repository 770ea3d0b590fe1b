// The CompiledModel: the tables through which the kernel and the host know a model.
#include <numeric>

#include "compiler/codegen/emit/records.h"
#include "compiler/ir/signature.h"
#include "compiler/ir/wire.h"
#include "runtime/kernel/running_sum.h"

namespace devsc {

using V = Emitter::V;

namespace {

class Describer {
 public:
  explicit Describer(Unit& unit) : unit_(unit), blueprint_(unit.blueprint), program_(unit.program) {}

  void define(const std::string& name) {
    Image<devs::CompiledModel> image;
    describe_signature(image);
    image->plan = blueprint_.plan;
    image->instance_count = blueprint_.network.instances.size();
    image->arrays_in_order = blueprint_.arrays_in_order ? 1 : 0;
    std::vector<Image<devs::ModelType>> types;
    types.reserve(blueprint_.facts.used.size());
    for (const ModelId id : blueprint_.facts.used) types.push_back(describe_model(id));
    image.point(image->types, unit_.table(types), types.size());
    image.point(image->placements, unit_.data(blueprint_.placements));
    image.point(image->selectors, unit_.data(blueprint_.selectors), blueprint_.selectors.size());
    image.point(image->selector_words, unit_.data(blueprint_.selector_words));
    image.point(image->patterns, unit_.data(blueprint_.patterns), blueprint_.patterns.size());
    image->first_element_bytes = blueprint_.first_element_bytes;
    image->bytes_for_each_atomic = blueprint_.bytes_for_each_atomic;
    image.point(image->scanned, complete_kernel());
    image.point(image->construct, root_constructor(unit_));
    image.point(image->deliver_input, input_deliverer());
    image.point(image->take_steps, unit_.module.getFunction("devs_take_steps"));

    // Only once all code is there are its constants and sites known.
    define_transitions(unit_);
    unit_.define_pending();
    std::vector<Image<devs::ConstantBlock>> constants;
    for (const Unit::PooledValues& pooled : unit_.pool()) {
      Image<devs::ConstantBlock>& block = constants.emplace_back();
      block->offset = pooled.offset;
      block->count = pooled.count;
      block.point(block->type, unit_.type_info(pooled.type));
      block.point(block->words, unit_.data(pooled.words));
    }
    image.point(image->constants, unit_.table(constants), constants.size());
    image.point(image->sites, unit_.text(unit_.sites()));
    image->arena_bytes = unit_.arena_bytes();

    auto* model = llvm::cast<llvm::GlobalVariable>(unit_.table(std::vector{image}));
    model->setName(name);
    model->setLinkage(llvm::GlobalValue::ExternalLinkage);
  }

 private:
  // Gives the step loop its constants. Returns the table of scanned components.
  llvm::Constant* complete_kernel() {
    const auto set = [&](const char* name, const auto& value) {
      llvm::GlobalVariable* declared = unit_.module.getNamedGlobal(name);
      llvm::Constant* contents = unit_.data(&value, sizeof value);
      declared->replaceAllUsesWith(contents);
      declared->eraseFromParent();
      return contents;
    };
    std::array<devs::Handle, devs::max_scan_size> scanned{};
    std::ranges::copy(blueprint_.scanned, scanned.begin());
    set("devs_plan", blueprint_.plan);
    return set("devs_scanned", scanned);
  }

  // A table of things that each have a name and a type. `more` fills in the rest.
  template <class Info, class Items, class More>
  void point_to_named(auto& image, devs::Span<Info>& member, const Items& items, const More& more) {
    std::vector<Image<Info>> rows;
    for (const auto& item : items) {
      Image<Info>& row = rows.emplace_back();
      row.point(row->name, unit_.text(item.name));
      row.point(row->type, unit_.type_info(item.type));
      more(row, item);
    }
    image.point(member, unit_.table(rows), rows.size());
  }

  void describe_signature(Image<devs::CompiledModel>& image) {
    const Signature signature(blueprint_.network, blueprint_.plan.traced != 0);
    const devs::ModelInfo& given = signature.info();
    devs::ModelInfo& info = image->info;
    info.decimals = given.decimals;
    info.until = given.until;
    info.parallel = given.parallel;
    info.atomic_count = given.atomic_count;
    info.changes = given.changes;
    info.is_impure = given.is_impure;
    image.point(info.source, unit_.data(given.source.data, given.source.size), given.source.size);
    image.point(info.name, unit_.text(given.name));
    image.point(info.epoch, unit_.text(given.epoch));
    point_to_named(image, info.parameters, given.parameters, [&](auto& row, const devs::ParameterInfo& parameter) {
      row->settable = parameter.settable;
      row.point(row->value,
                unit_.data(parameter.value,
                           (devs::skip_value(parameter.type, parameter.value) - parameter.value) * sizeof(Word)));
    });
    const auto with_length = [](auto& row, const devs::PortInfo& port) { row->length = port.length; };
    point_to_named(image, info.inputs, given.inputs, with_length);
    point_to_named(image, info.outputs, given.outputs, with_length);
    point_to_named(image, info.reports, given.reports, [](auto&, const auto&) {});
    std::vector<Image<std::array<const char*, 1>>> files;
    for (const char* file : given.source_files) {
      auto& row = files.emplace_back();
      row.point(row->front(), unit_.text(file));
    }
    image.point(info.source_files, unit_.table(files), files.size());
    std::vector<Image<devs::CouplingInfo>> couplings;
    for (const devs::CouplingInfo& coupling : given.couplings) {
      using Info = devs::CouplingInfo;
      auto& row = couplings.emplace_back();
      for (const auto member : {&Info::owner, &Info::sender, &Info::output, &Info::receiver, &Info::input})
        row.point(row.operator->()->*member, unit_.text(coupling.*member));
    }
    image.point(info.couplings, unit_.table(couplings), couplings.size());
  }

  Image<devs::ModelType> describe_model(ModelId id) {
    const Model& model = program_[id];
    const RecordLayout& layout = blueprint_.layout(id);
    Image<devs::ModelType> image;
    image.point(image->name, unit_.text(model.name));
    image->atomic = model.atomic ? 1 : 0;
    image->lifetime_site = model.ta ? unit_.site(program_[model.ta].where) : 0;
    std::vector<devs::FieldInfo> managed;
    managed.reserve(layout.managed.size());
    for (const auto& [type, offset] : layout.managed) managed.push_back({"", type, offset});
    point_to_named(image, image->managed, managed,
                   [](auto& row, const devs::FieldInfo& field) { row->offset = field.offset; });
    point_to_named(image, image->reports, model.reports, [&](auto& row, const Report& report) {
      row.point(row->compute, report_writer(id, &report - model.reports.data()));
    });
    std::vector<Image<devs::ChildDeclaration>> children;
    for (const Component& declared : model.components) {
      Image<devs::ChildDeclaration>& child = children.emplace_back();
      child.point(child->name, unit_.text(declared.name));
      child->model = declared.models.size() == 1 ? blueprint_.facts[declared.models[0]].tag : devs::never;
      child->dynamic = declared.dynamic ? 1 : 0;
      child->offset = layout.children[children.size() - 1];
      child->dimensions = declared.dimensions;
      child->site = unit_.site(declared.where);
      if (declared.dynamic && !program_.recipe.empty() && blueprint_.facts[declared.models[0]].count > 0)
        child.point(child->remake, element_remaker(unit_, id, children.size() - 1));
    }
    image.point(image->children, unit_.table(children), children.size());
    if (!model.invariants.empty()) image.point(image->check_invariants, invariant_checker(id));
    image->holding_offset = model.lowered ? layout.fields[model.lowered->holding] : devs::never;
    if (!model.processes.empty()) describe_processes(id, image);
    if (!program_.recipe.empty()) describe_for_checkpoints(id, image);
    if (blueprint_.plan.traced == 0) return image;

    point_to_named(image, image->state,
                   std::span(model.fields).first(model.visible_fields()).subspan(model.first_state),
                   [&](auto& row, const Field& field) { row->offset = layout.fields[&field - model.fields.data()]; });
    const auto with_length = [&](auto& row, const Port& port) {
      row->length = port.length_field ? static_cast<Int>(layout.fields[*port.length_field]) : -1;
    };
    point_to_named(image, image->inputs, model.inputs, with_length);
    point_to_named(image, image->outputs, model.outputs, with_length);
    return image;
  }

  void describe_for_checkpoints(ModelId id, Image<devs::ModelType>& image) {
    const Model& model = program_[id];
    const ModelFacts& facts = blueprint_.facts[id];
    const RecordLayout& layout = blueprint_.layout(id);
    const auto with_place = [&](auto& row, const Field& field) {
      const std::size_t index = &field - model.fields.data();
      const std::optional<Value>& constant = facts.fields[index].constant;
      row->offset = constant ? devs::never : layout.fields[index];
      if (constant) row.point(row->initial, unit_.data(encode(field.type, *constant)));
    };
    point_to_named(image, image->variables, std::span(model.fields).subspan(model.first_state), with_place);
    if (facts.in_pattern)
      point_to_named(image, image->arguments, std::span(model.fields).first(model.parameter_count), with_place);
    image->streams_offset = layout.streams.value_or(devs::never);
    image->restarted_offset = layout.restarted_at.value_or(devs::never);
    image->timed = facts.timed() ? 1 : 0;
    if (model.lowered && model.lowered->reseed) image.point(image->reseed, reseeder(id));
  }

  llvm::Function* reseeder(ModelId id) {
    Unit& unit = unit_;
    return unit.function(symbol(program_, id, "reseed"), unit.type_of(nullptr),
                         {unit.pointer, unit.pointer, unit.type_of(int_type)}, [&unit, id](llvm::Function* function) {
                           RecordEmitter out(unit, function, id);
                           out.run_member(out.model().lowered->reseed, {out.argument(2)});
                           out.CreateRetVoid();
                         });
  }

  void describe_processes(ModelId id, Image<devs::ModelType>& image) {
    const LoweredProcesses& lowered = *program_[id].lowered;
    const RecordLayout& layout = blueprint_.layout(id);
    image.point(image->running.type, unit_.type_info(program_.types->task()));
    image->running.offset = layout.fields[lowered.running];
    image->origin_offset = layout.fields[lowered.origin];
    std::vector<devs::Site> starts;
    starts.reserve(lowered.starts.size());
    for (const Location where : lowered.starts) starts.push_back(unit_.site(where));
    image.point(image->starts, unit_.data(starts));
    if (lowered.deadlock_check) image.point(image->check_deadlock, member_caller(id, lowered.deadlock_check));
  }

  llvm::Function* member_caller(ModelId id, FunctionId member) {
    Unit& unit = unit_;
    return unit.function(symbol(program_, id, "call." + program_[member].name), unit.type_of(nullptr),
                         {unit.pointer, unit.pointer}, [&unit, id, member](llvm::Function* function) {
                           RecordEmitter out(unit, function, id);
                           out.run_member(member);
                           out.CreateRetVoid();
                         });
  }

  llvm::Function* report_writer(ModelId id, std::uint32_t report) {
    Unit& unit = unit_;
    return unit.function(symbol(program_, id, "write." + std::to_string(report)), unit.type_of(nullptr),
                         {unit.pointer, unit.pointer, unit.pointer}, [&unit, id, report](llvm::Function* function) {
                           Emitter out(unit, function);
                           llvm::CallInst* value = out.CreateCall(reporter(unit, id, report), {out.run, out.self});
                           out.store(unit.program[id].reports[report].type, out.argument(2), value);
                           out.CreateRetVoid();
                         });
  }

  llvm::Function* invariant_checker(ModelId id) {
    Unit& unit = unit_;
    return unit.function(symbol(program_, id, "invariants"), unit.type_of(nullptr), {unit.pointer, unit.pointer},
                         [&unit, id](llvm::Function* function) {
                           RecordEmitter out(unit, function, id);
                           for (const auto& [sum, place] : out.layout().running_sums) {
                             llvm::Value* missed = out.part(place + offsetof(devs::RunningSum, reviews_missed));
                             out.store(int_type, missed, out.CreateAdd(out.load(int_type, missed), out.word(1)));
                           }
                           for (const FunctionId invariant : out.model().invariants) {
                             out.fail_if(out.CreateNot(out.run_member(invariant)), unit.program[invariant].where,
                                         devs::Fault::Invariant);
                           }
                           out.CreateRetVoid();
                         });
  }

  llvm::Function* input_deliverer() {
    Unit& unit = unit_;
    llvm::Type* half = llvm::Type::getInt32Ty(unit.context);
    return unit.function(
        "deliver_input", unit.type_of(nullptr), {unit.pointer, half, half, unit.pointer},
        [&unit](llvm::Function* function) {
          const ModelId root = unit.program.root;
          Emitter out(unit, function, false);
          std::vector<Word> ports(unit.program[root].inputs.size());
          std::iota(ports.begin(), ports.end(), 0);
          out.dispatch([&] { return out.argument(1); }, ports,
                       [&](std::size_t port) {
                         const Type type = unit.program[root].inputs[port].type;
                         std::vector<V> arguments{out.run, out.kernel("arena", {out.run}), out.widen(out.argument(2))};
                         if (type != nullptr) {
                           V value = out.stack_space(type->size);
                           out.kernel("decode", {out.run, unit.type_info(type), out.argument(3), value});
                           arguments.push_back(out.load(type, value));
                         }
                         out.CreateCall(sender(unit, root, false, port), arguments);
                         out.release(type, arguments.back());
                       });
          out.CreateRetVoid();
        });
  }

  Unit& unit_;
  const Blueprint& blueprint_;
  const Program& program_;
};

}  // namespace

void define_model(Unit& unit, const std::string& symbol) { Describer(unit).define(symbol); }

}  // namespace devsc

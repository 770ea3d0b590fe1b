// The closure's transitions: what a component does when it is imminent, and when it has input.
#include <algorithm>

#include "compiler/codegen/emit/records.h"

namespace devsc {

using V = Emitter::V;

namespace {

// One external event, and the restart that follows unless it keeps.
void external_event(RecordEmitter& out, FunctionId function, const std::vector<V>& arguments) {
  V kept = out.spill(bool_type, out.getFalse());
  out.run_member(function, arguments, kept);
  out.when(out.CreateNot(out.load(bool_type, kept)), [&] { out.restart(); });
}

void internal_event(RecordEmitter& out) {
  if (out.model().internal) out.run_member(out.model().internal);
  out.restart();
}

// Makes the internal transition, if that has been put off.
void catch_up(RecordEmitter& out) {
  out.when(out.load(bool_type, out.part(out.layout().deferred)), [&] {
    out.store(bool_type, out.part(out.layout().deferred), out.getFalse());
    internal_event(out);
  });
}

void fire(RecordEmitter& out) {
  if (out.model().output) out.run_member(out.model().output);
  // No other component can see this one's state, so the internal half of a default confluent transition need not wait.
  if (!out.facts().defers) return internal_event(out);
  out.store(bool_type, out.part(out.layout().deferred), out.getTrue());
  out.kernel("defer", {out.run, out.self});
}

void settle(RecordEmitter& out) {
  const Model& model = out.model();
  const auto external = [&] {
    if (model.external) external_event(out, model.external, {});
  };
  if (!out.facts().defers) {
    external();
    return out.empty_bags();
  }
  V has_bag = out.kernel("has_bag", {out.self});
  if (out.facts().confluence == Confluence::InternalFirst) {
    catch_up(out);
    out.when(has_bag, external);
    return out.empty_bags();
  }
  V deferred = out.load(bool_type, out.part(out.layout().deferred));
  out.store(bool_type, out.part(out.layout().deferred), out.getFalse());
  const auto one_after_another = [&] {
    out.when(has_bag, external);
    out.when(deferred, [&] { internal_event(out); });
  };
  if (model.confluence == Confluence::Block) {
    out.when(
        out.CreateAnd(deferred, has_bag),
        [&] {
          out.run_member(model.confluent);
          out.restart();
        },
        one_after_another);
  } else {
    one_after_another();
  }
  out.empty_bags();
}

// A function of (run, self) whose body `emit` gives.
llvm::Function* member(Unit& unit, ModelId model, const std::string& name, void (*emit)(RecordEmitter&)) {
  return unit.function(symbol(unit.program, model, name), unit.type_of(nullptr), {unit.pointer, unit.pointer},
                       [&unit, model, emit](llvm::Function* function) {
                         RecordEmitter out(unit, function, model);
                         emit(out);
                         out.CreateRetVoid();
                       });
}

// Calls the member of whichever of the models that are `chosen` the record belongs to.
void dispatch_on_model(Emitter& out, const std::function<bool(const ModelFacts&)>& chosen,
                       const std::function<void(ModelId)>& body) {
  const Facts& facts = out.blueprint.facts;
  std::vector<ModelId> models;
  std::ranges::copy_if(facts.used, std::back_inserter(models),
                       [&](ModelId id) { return out.program[id].atomic && chosen(facts[id]); });
  // Neither the choice nor the work on a model's only record then waits for a load.
  const bool by_handle = std::ranges::all_of(models, [&](ModelId id) { return facts[id].count == 1; });
  const auto handle = [&](ModelId id) { return Word{out.blueprint.handles[facts[id].example.index()]}; };
  std::vector<Word> cases;
  cases.reserve(models.size());
  for (const ModelId id : models) cases.push_back(by_handle ? handle(id) : facts[id].tag);
  V any = out.self;
  out.dispatch(
      [&] { return by_handle ? out.kernel("handle_of", {out.run, any}) : out.kernel("model_of", {any}); }, cases,
      [&](std::size_t index) {
        const ModelId id = models[index];
        out.self = facts[id].count == 1 ? out.offset(out.kernel("arena", {out.run}), handle(id) * sizeof(Word)) : any;
        body(id);
      });
  out.self = any;
}

void define_settle(Unit& unit) {
  Emitter out(unit, unit.module.getFunction("devs_model_settle"));
  const Facts& facts = unit.blueprint.facts;
  const auto settles = [](const ModelFacts& each) { return each.has_bags || each.defers; };
  const auto call = [&](ModelId id) {
    if (settles(facts[id])) out.CreateCall(member(unit, id, "settle", settle), {out.run, out.self});
  };
  // Lockstep lists every component that was touched, whether or not it has anything to settle.
  if (unit.blueprint.plan.schedule != devs::Schedule::Lockstep) {
    dispatch_on_model(out, settles, call);
  } else if (std::ranges::any_of(facts.used, [&](ModelId id) { return facts[id].defers; })) {
    dispatch_on_model(
        out, [](const ModelFacts&) { return true; },
        [&](ModelId id) {
          out.when(facts[id].defers ? out.getTrue() : out.kernel("has_bag", {out.self}), [&] { call(id); });
        });
  } else {
    out.when(out.kernel("has_bag", {out.self}), [&] { dispatch_on_model(out, settles, call); });
  }
  out.CreateRetVoid();
}

}  // namespace

void run_handler(RecordEmitter& out, const Destination& end, V lane, V value) {
  out.kernel("touch", {out.run, out.self});
  const auto handle = [&] {
    external_event(out, out.model().inputs[end.member].handler, {end.indexed ? lane : nullptr, value});
  };
  if (out.facts().defers && out.facts().confluence == Confluence::InternalFirst) catch_up(out);
  // A `confluent` block takes the whole bag in place of the handlers.
  if (!out.facts().has_bags) return handle();
  out.when(out.CreateNot(out.load(bool_type, out.part(out.layout().deferred))), handle);
}

llvm::Function* restarter(Unit& unit, ModelId model) {
  return member(unit, model, "restart", [](RecordEmitter& out) {
    // With a draw or two in it, it is too long for LLVM to inline unasked.
    out.GetInsertBlock()->getParent()->addFnAttr("function-inline-threshold", "600");
    const Blueprint& blueprint = out.blueprint;
    const FunctionId ta = out.model().ta;
    if (out.facts().has(OpensWindow)) out.kernel("close_window", {out.self});
    V lifetime = ta ? out.run_member(ta) : nullptr;
    if (out.layout().restarted_at)
      out.write(out.kernel("now", {out.run}), out.part(out.layout().restarted_at), "restarted");
    if (!out.facts().timed()) return;
    const Word first_slot = std::ranges::find(blueprint.scanned, blueprint.handles[out.facts().example.index()]) -
                            blueprint.scanned.begin();
    V slot = out.layout().scan_slot ? out.read(out.getInt8Ty(), out.part(out.layout().scan_slot), "scan slot")
                                    : out.word(first_slot);
    out.kernel_at("restart", out.program[ta].where, {lifetime, slot});
  });
}

void define_transitions(Unit& unit) {
  for (const auto& [name, emit] :
       {std::pair{"fire", &fire}, {"prefetch", prefetch_receivers}, {"prefetch_process", prefetch_process}}) {
    Emitter out(unit, unit.module.getFunction(std::string("devs_model_") + name));
    dispatch_on_model(out, &ModelFacts::timed,
                      [&](ModelId id) { out.CreateCall(member(unit, id, name, emit), {out.run, out.self}); });
    out.CreateRetVoid();
  }
  define_handle(unit);
  define_settle(unit);
}

}  // namespace devsc

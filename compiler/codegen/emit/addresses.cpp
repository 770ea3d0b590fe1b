// Open couplings: those that find their target for each message, and those that ask for a `new` or a `delete`.
#include <algorithm>

#include "compiler/codegen/emit/records.h"

namespace devsc {

using V = Emitter::V;

namespace {

// An ElementMaker.
llvm::Function* element_maker(Unit& unit, ModelId owner, FunctionId maker) {
  return unit.function(
      symbol(unit.program, owner, "new." + std::to_string(maker.index())), unit.type_of(nullptr),
      {unit.pointer, unit.pointer, unit.type_of(int_type), unit.pointer},
      [&unit, owner, maker](llvm::Function* function) {
        RecordEmitter out(unit, function, owner);
        const Function& code = unit.program[maker];
        out.run_member(maker, {out.argument(2),
                               code.parameter_count > 1 ? out.load(code.locals[1].type, out.argument(3)) : nullptr});
        out.CreateRetVoid();
      });
}

class OpenCoupling {
 public:
  OpenCoupling(RecordEmitter& out, const Coupling& coupling, const std::vector<V>& arguments)
      : out_(out), coupling_(coupling), arguments_(arguments) {
    std::ranges::copy_if(coupling.receivers, std::back_inserter(receivers_),
                         [&](const PortRef& each) { return out.blueprint.facts[each.model].count > 0; });
  }

  void emit() {
    if (coupling_.action != Coupling::Send) return unless_filtered([&] { ask_for_change(); });
    if (!coupling_.passes_over_sender) return unless_filtered([&] { send(); });
    V element = find_element();
    out_.when(out_.CreateNot(is_sender(receivers_[0].model, element)),
              [&] { unless_filtered([&] { send_to(element); }); });
  }

 private:
  const Component& declared() const { return out_.model().components[*coupling_.target.component]; }
  V children() { return out_.children_named(out_.id, out_.self, *coupling_.target.component); }
  V call(FunctionId function) { return out_.run_member(function, arguments_); }
  void unless_filtered(const std::function<void()>& then) {
    out_.when(coupling_.filter ? call(coupling_.filter) : out_.getTrue(), then);
  }
  V find_element() { return out_.kernel("element", {out_.run, children(), call(coupling_.address[0])}); }

  void fail_if(V condition, devs::Fault fault, V first, V second) {
    out_.rarely(condition, [&] {
      out_.kernel_at("misaddress", coupling_.where, {out_.word(static_cast<Word>(fault)), first, second});
    });
  }

  V is_sender(ModelId model, V record) {
    V span =
        out_.program[model].atomic ? out_.word(1) : out_.CreateLoad(out_.getInt32Ty(), out_.routes_of(model, record));
    return out_.kernel("sent_from", {out_.run, record, span});
  }

  void ask_for_change() {
    V index = call(coupling_.address[0]);
    const Type type = coupling_.translation ? out_.program[coupling_.translation].result : nullptr;
    V given = type == nullptr ? nullptr : call(coupling_.translation);
    V maker = coupling_.maker ? element_maker(out_.unit, out_.id, coupling_.maker) : out_.unit.null;
    V place = out_.kernel_at("ask_for_change", coupling_.where,
                             {children(), index, out_.unit.text(declared().name), maker, out_.unit.type_info(type)});
    if (given != nullptr) out_.store(type, place, given);
  }

  void send() {
    if (!coupling_.target.component) return send_to(out_.self);
    if (coupling_.captures_position()) return send_to(out_.kernel("child", {out_.run, children(), arguments_.back()}));
    if (declared().dynamic) {
      V element = find_element();
      return out_.when(out_.CreateIsNotNull(element), [&] { send_to(element); });
    }
    V name = out_.CreatePtrToInt(out_.unit.text(declared().name), out_.getInt64Ty());
    send_to(out_.indexed_child(
        children(), coupling_.address.size(), [&](std::size_t dimension) { return call(coupling_.address[dimension]); },
        [&](V outside, V index) { fail_if(outside, devs::Fault::ComponentIndex, index, name); }));
  }

  void send_to(V record) {
    std::vector<Word> tags;
    tags.reserve(receivers_.size());
    for (const PortRef& receiver : receivers_) tags.push_back(out_.blueprint.facts[receiver.model].tag);
    out_.dispatch([&] { return out_.kernel("model_of", {record}); }, tags,
                  [&](std::size_t which) { send_to(record, receivers_[which]); });
  }

  void send_to(V record, const PortRef& receiver) {
    // Nothing could foresee this receiver, so at least its lines come all at once.
    const Word lines = out_.blueprint.plan.outgrows_cache != 0 ? out_.blueprint.layout(receiver.model).busy_lines() : 0;
    for (Word line = 1; line < lines; ++line)
      out_.prefetch(out_.CreateConstGEP1_64(out_.getInt8Ty(), record, line * cache_line));
    const bool may_be_sender = receiver.component && receiver.component == coupling_.source.component;
    if (may_be_sender && !out_.program.parallel && !coupling_.passes_over_sender)
      fail_if(is_sender(receiver.model, record), devs::Fault::SelfAddressed, out_.word(0), out_.word(0));
    const Model& model = out_.program[receiver.model];
    const Port& port = (receiver.component ? model.inputs : model.outputs)[receiver.port];
    V lane = coupling_.lane ? call(coupling_.lane) : out_.word(0);
    if (coupling_.lane) {
      V lanes = out_.field(receiver.model, record, *port.length_field);
      fail_if(out_.CreateICmpUGE(lane, lanes), devs::Fault::PortIndex, lane, lanes);
    }
    V value = coupling_.translation ? call(coupling_.translation) : arguments_[0];
    deliver(out_, receiver, record, lane, value);
    if (coupling_.translation) out_.release(port.type, value);
  }

  RecordEmitter& out_;
  const Coupling& coupling_;
  const std::vector<V>& arguments_;
  std::vector<PortRef> receivers_;
};

}  // namespace

V RecordEmitter::children_named(ModelId owner, V record, std::uint32_t declaration) {
  V children = offset(record, blueprint.layout(owner).children[declaration]);
  const std::optional<std::uint32_t> namesake = program[owner].components[declaration].next_namesake;
  if (!namesake) return children;
  return CreateSelect(CreateIsNull(kernel("child_count", {children})), children_named(owner, record, *namesake),
                      children);
}

V RecordEmitter::indexed_child(V children, std::size_t dimensions, const std::function<V(std::size_t)>& index,
                               const std::function<void(V, V)>& check) {
  V position = word(0);
  for (std::size_t dimension = 0; dimension < dimensions; ++dimension) {
    V wanted = index(dimension);
    V extent = offset(children, sizeof(devs::Children) + dimension * sizeof(devs::Extent));
    V size = read(getInt64Ty(), offset(extent, offsetof(devs::Extent, size)), "extent");
    V along = CreateSub(wanted, read(getInt64Ty(), offset(extent, offsetof(devs::Extent, lo)), "extent"));
    check(CreateICmpUGE(along, size), wanted);
    position = CreateAdd(CreateMul(position, size), along);
  }
  return kernel("child", {run, children, position});
}

void RecordEmitter::pass_open(const Coupling& coupling, const std::vector<V>& arguments) {
  OpenCoupling(*this, coupling, arguments).emit();
}

}  // namespace devsc

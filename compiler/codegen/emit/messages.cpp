// What happens to a message on each route.
#include <algorithm>
#include <numeric>

#include "compiler/codegen/emit/records.h"

namespace devsc {

using V = Emitter::V;

namespace {

std::vector<llvm::Type*> with_value(Unit& unit, std::vector<llvm::Type*> parameters, Type value) {
  if (value != nullptr) parameters.push_back(unit.type_of(value));
  return parameters;
}

std::vector<const Destination*> handled_destinations(const Blueprint& blueprint) {
  std::vector<const Destination*> handled;
  for (const Destination& end : blueprint.routing.destinations()) {
    if (end.kind == Route::Input && !blueprint.program[end.model].external) handled.push_back(&end);
  }
  return handled;
}

std::string describe(const Program& program, const Destination& end) {
  static constexpr const char* kinds[] = {"input.", "output.", "stage.", "tap.", "exit."};
  return symbol(program, end.model, kinds[end.kind] + std::to_string(end.number));
}

V table_word(Emitter& out, V address, Word index) {
  auto* word = out.CreateLoad(out.getInt32Ty(), out.offset(address, 4 * index));
  word->setMetadata(llvm::LLVMContext::MD_invariant_load, llvm::MDNode::get(out.unit.context, {}));
  return word;
}

V in_table(Emitter& out, V word) { return out.element(out.unit.route_table(), word, 4); }

V record_of(Emitter& out, V route) {
  return out.CreateInBoundsGEP(out.getInt64Ty(), out.self, out.CreateSExt(table_word(out, route, 0), out.getInt64Ty()));
}

llvm::Function* receiver(Unit& unit, const Destination& end);

// Puts a message for a handler into the outbox. `number` is its destination's among those that are handled.
void post(Emitter& out, V record, const std::function<V()>& number, V lane, Type type, V value) {
  V message = out.kernel("post", {out.run, record});
  if (handled_destinations(out.blueprint).size() > 1)
    out.write(number(), out.offset(message, MessageLayout::destination), "destination");
  if (lane != nullptr) out.store(int_type, out.offset(message, MessageLayout::lane), lane);
  if (type == nullptr) return;
  out.retain(type, value);
  out.store(type, out.offset(message, out.blueprint.chosen.message.value), value);
}

std::uint32_t handled_number(const Blueprint& blueprint, const Destination* end) {
  const std::vector<const Destination*> handled = handled_destinations(blueprint);
  return std::ranges::find(handled, end) - handled.begin();
}

// If all of several destinations only post the message, their numbers. A table then saves a branch that in irregular
// wiring is mostly mispredicted.
std::vector<std::uint32_t> numbers_if_all_post(const Blueprint& blueprint, const RouteStart& source) {
  const auto only_posts = [&](const Destination* end) {
    return end->kind == Route::Input && !blueprint.facts[end->model].has_bags && end->type == source.type;
  };
  std::vector<std::uint32_t> numbers;
  if (!blueprint.program.parallel || blueprint.plan.traced != 0 || source.destinations.size() < 2 ||
      !std::ranges::all_of(source.destinations, only_posts))
    return numbers;
  for (const Destination* end : source.destinations) numbers.push_back(handled_number(blueprint, end));
  return numbers;
}

// Delivers a message over each route of a list. Distances count from `out.self`.
void follow(Emitter& out, const RouteStart& source, V list, V value) {
  if (source.destinations.empty()) return;
  V count = source.fan_out ? out.word(*source.fan_out) : table_word(out, list, 0);
  V routes = out.offset(list, source.fan_out ? 0 : 4);
  std::vector<Word> positions(source.destinations.size());
  std::iota(positions.begin(), positions.end(), 0);
  const std::vector<std::uint32_t> numbers = numbers_if_all_post(out.blueprint, source);
  const auto deliver = [&](V index) {
    V route = out.element(routes, index, 4 * source.route_words());
    // In Parallel DEVS most receivers are put on a list.
    V record = out.program.parallel ? out.kernel("neighbour", {out.run, out.self, table_word(out, route, 0)})
                                    : record_of(out, route);
    if (!numbers.empty()) {
      const auto number = [&] {
        return table_word(out, out.element(out.unit.data(numbers), table_word(out, route, 1), 4), 0);
      };
      V lane = source.indexed ? out.widen(table_word(out, route, source.index_word())) : nullptr;
      return post(out, record, number, lane, source.type, value);
    }
    out.dispatch(
        [&] { return table_word(out, route, 1); }, positions,
        [&](std::size_t position) {
          const Destination& end = *source.destinations[position];
          std::vector<V> arguments{
              out.run, record, end.indexed ? out.widen(table_word(out, route, source.index_word())) : out.word(0),
              end.onward != nullptr ? in_table(out, table_word(out, route, source.onward_word())) : out.unit.null};
          if (end.type != nullptr) arguments.push_back(value);
          out.CreateCall(receiver(out.unit, end), arguments);
        });
  };
  source.fan_out == 1 ? deliver(out.word(0)) : out.repeat(count, deliver);
}

void trace(Emitter& out, bool output, std::uint32_t port, V lane, Type type, V value) {
  if (out.blueprint.plan.traced == 0) return;
  out.kernel("trace_message", {out.run, out.self, out.getInt1(output), out.word(port), lane, out.unit.type_info(type),
                               out.spill(type, value)});
}

void receive_input(RecordEmitter& out, const Destination& end, V lane, V value) {
  trace(out, false, end.member, lane, end.type, value);
  if (out.facts().has_bags) {
    out.add_to_bag(end.member, lane, value);
    out.kernel("list_bag", {out.run, out.self});
  }
  if (out.model().external) return;
  // In classic DEVS a receiver is never the sender, so nothing can come between the message and its handler.
  if (!out.program.parallel) return run_handler(out, end, lane, value);
  const auto number = [&] { return out.getInt32(handled_number(out.blueprint, &end)); };
  post(out, out.self, number, end.indexed ? lane : nullptr, end.type, value);
}

void pass_loop(RecordEmitter& out, const Destination& end, V onward, V value) {
  V elements = out.children_named(out.id, out.self, *out.model().couplings[end.member].target.component);
  V cursor = out.offset(out.self, out.layout().cursors[end.member]);
  // A message that leaves the owner may come back into this same loop.
  V outer = out.load(int_type, cursor);
  out.repeat(out.kernel("element_count", {elements}), [&](V position) {
    out.store(int_type, cursor, out.kernel("index_at", {out.run, elements, position}));
    follow(out, *end.onward, onward, value);
  });
  out.store(int_type, cursor, outer);
}

void pass_stage(RecordEmitter& out, const Destination& end, V index, V onward, V value) {
  const Coupling& coupling = out.model().couplings[end.member];
  if (end.is_switchboard) {
    V key = out.CreateCall(compiled_part(out.unit, coupling.filter, out.blueprint.routing.keyed().key_of(coupling)),
                           {out.run, out.self, out.unit.null, out.unit.null, value});
    V list = out.kernel("list_of_key", {onward, key});
    return out.when(out.CreateICmpSGE(list, out.word(0)),
                    [&] { follow(out, *end.onward, in_table(out, list), value); });
  }
  if (coupling.action == Coupling::Loop) return pass_loop(out, end, onward, value);
  std::vector<V> arguments{value};
  if (coupling.captures != nullptr) {
    V all = out.offset(out.kernel("arena", {out.run}), out.unit.pooled_captures(coupling.captures));
    V captures = out.load(coupling.captures, out.element(all, index, coupling.captures->size));
    for (unsigned field = 0; field < coupling.captures->fields.size; ++field)
      arguments.push_back(out.CreateExtractValue(captures, field));
  }
  if (coupling.is_open()) return out.pass_open(coupling, arguments);
  out.when(coupling.filter ? out.run_member(coupling.filter, arguments) : out.getTrue(), [&] {
    V passed = coupling.translation ? out.run_member(coupling.translation, arguments) : value;
    follow(out, *end.onward, onward, passed);
    if (coupling.translation) out.release(end.onward->type, passed);
  });
}

// (run, the destination's record, index, onward list, [borrowed value])
llvm::Function* receiver(Unit& unit, const Destination& end) {
  return unit.function(describe(unit.program, end), unit.type_of(nullptr),
                       with_value(unit, {unit.pointer, unit.pointer, unit.type_of(int_type), unit.pointer}, end.type),
                       [&unit, &end](llvm::Function* function) {
                         RecordEmitter out(unit, function, end.model);
                         V index = out.argument(2);
                         V value = end.type == nullptr ? nullptr : out.argument(4);
                         if (end.kind == Route::Input) receive_input(out, end, index, value);
                         if (end.kind == Route::Stage) pass_stage(out, end, index, out.argument(3), value);
                         // An atomic root's output has been traced by its sender.
                         if (end.kind == Route::Tap || (end.kind == Route::Output && !out.model().atomic))
                           trace(out, end.output, end.member, index, end.type, value);
                         if (end.kind == Route::Exit) out.self = out.kernel("leave_element", {out.run, out.self});
                         if (end.kind == Route::Tap || end.kind == Route::Exit)
                           follow(out, *end.onward, out.argument(3), value);
                         if (end.kind == Route::Output)
                           out.kernel("output", {out.run, out.word(end.member), index, unit.type_info(end.type),
                                                 out.spill(end.type, value)});
                         out.CreateRetVoid();
                       });
}

// Sends the function's value over the routes in one slot of a block.
void follow_slot(RecordEmitter& out, const PortSlot& slot, const std::function<V()>& block) {
  const RouteStart& source = *slot.source;
  if (source.destinations.empty()) return;
  V lane = out.argument(2);
  V list = out.offset(block(), 4 * slot.word);
  if (!slot.direct) list = in_table(out, table_word(out, list, 0));
  if (slot.array) {
    list = slot.direct ? out.element(list, lane, 4 * *source.fan_out * source.route_words())
                       : in_table(out, table_word(out, out.element(list, lane, 4), 0));
  }
  follow(out, source, list, source.type == nullptr ? nullptr : out.argument(3));
}

// A function of (run, self, lane, [borrowed value]).
llvm::Function* port_function(Unit& unit, ModelId model, const std::string& name, Type type,
                              const std::function<void(RecordEmitter&)>& emit) {
  return unit.function(symbol(unit.program, model, name), unit.type_of(nullptr),
                       with_value(unit, {unit.pointer, unit.pointer, unit.type_of(int_type)}, type),
                       [&unit, model, emit](llvm::Function* function) {
                         RecordEmitter out(unit, function, model);
                         emit(out);
                         out.CreateRetVoid();
                       });
}

}  // namespace

void prefetch_receivers(RecordEmitter& out) {
  constexpr std::uint32_t most_routes = 8;
  prefetch_timers(out);
  for (const PortSlot& slot : out.blueprint.routing.ports_of(out.id)) {
    const RouteStart& source = *slot.source;
    if (source.destinations.empty()) continue;
    const std::uint32_t count = source.fan_out && source.lanes ? *source.fan_out * *source.lanes : 0;
    // If the routes are not at fixed places, then finding them is the first miss.
    if (count == 0 || count > most_routes) {
      V block = out.routes_of(out.id, out.self);
      // A list of its own stands just before.
      if (!slot.direct) out.prefetch(out.CreateConstGEP1_64(out.getInt8Ty(), block, 0 - cache_line / 2));
      return out.prefetch(block);
    }
    if (source.destinations[0]->kind == Route::Exit) continue;
    const RecordLayout& receiver = out.blueprint.layout(source.destinations[0]->model);
    for (std::uint32_t route = 0; route < count; ++route) {
      V record =
          record_of(out, out.offset(out.routes_of(out.id, out.self), 4 * (slot.word + route * source.route_words())));
      out.prefetch(record);
      if (!receiver.fits_one_line())
        out.prefetch(
            out.CreateConstGEP1_64(out.getInt8Ty(), record, std::min(receiver.size - sizeof(Word), cache_line)));
    }
  }
}

void define_handle(Unit& unit) {
  Emitter out(unit, unit.module.getFunction("devs_model_handle"));
  const std::vector<const Destination*> handled = handled_destinations(unit.blueprint);
  std::vector<Word> numbers(unit.program.parallel ? handled.size() : 0);
  std::iota(numbers.begin(), numbers.end(), 0);
  V message = out.argument(2);
  out.dispatch(
      [&] { return out.read(out.getInt32Ty(), out.offset(message, MessageLayout::destination), "destination"); },
      numbers,
      [&](std::size_t number) {
        const Destination& end = *handled[number];
        out.CreateCall(
            unit.function(
                describe(unit.program, end) + ".handle", out.getVoidTy(), {unit.pointer, unit.pointer, unit.pointer},
                [&unit, &end](llvm::Function* function) {
                  RecordEmitter inside(unit, function, end.model);
                  V entry = inside.argument(2);
                  V value = end.type == nullptr
                                ? nullptr
                                : inside.load(end.type, inside.offset(entry, unit.blueprint.chosen.message.value));
                  run_handler(inside, end,
                              end.indexed ? inside.load(int_type, inside.offset(entry, MessageLayout::lane)) : nullptr,
                              value);
                  inside.release(end.type, value);
                  inside.CreateRetVoid();
                }),
            {out.run, out.self, message});
      });
  out.CreateRetVoid();
}

V RecordEmitter::routes_of(ModelId model, V record) {
  const auto common = blueprint.common_blocks.find(model);
  if (common != blueprint.common_blocks.end()) return in_table(*this, word(common->second));
  return in_table(
      *this, read(getIntNTy(8 * blueprint.route_bytes), offset(record, *blueprint.layout(model).routes), "routes"));
}

llvm::Function* sender(Unit& unit, ModelId model, bool output, std::uint32_t port) {
  const Routing& routing = unit.blueprint.routing;
  const PortSlot& slot = (output ? routing.ports_of(model) : routing.root_inputs())[port];
  const Type type = slot.source->type;
  return port_function(
      unit, model, (output ? "send." : "feed.") + std::to_string(port), type, [&slot, type](RecordEmitter& out) {
        if (slot.output)
          trace(out, true, slot.port, out.argument(2), type, type == nullptr ? nullptr : out.argument(3));
        if (out.blueprint.plan.addresses != 0) out.kernel("note_sender", {out.run, out.self});
        follow_slot(out, slot, [&] {
          return slot.output ? out.routes_of(out.id, out.self)
                             : in_table(out, out.word(out.blueprint.routes.root_block));
        });
      });
}

void deliver(Emitter& out, const PortRef& port, V record, V lane, V value) {
  const Routing& routing = out.blueprint.routing;
  std::vector<V> arguments{out.run, record, lane};
  if (out.program[port.model].atomic) {
    const Destination& end = routing.input(port);
    arguments.push_back(out.unit.null);
    if (end.type != nullptr) arguments.push_back(value);
    out.CreateCall(receiver(out.unit, end), arguments);
    return;
  }
  const PortSlot& slot = *std::ranges::find_if(routing.ports_of(port.model), [&](const PortSlot& each) {
    return each.output == !port.component && each.port == port.port;
  });
  if (slot.source->type != nullptr) arguments.push_back(value);
  const auto emit = [&slot](RecordEmitter& inside) {
    follow_slot(inside, slot, [&] { return inside.routes_of(inside.id, inside.self); });
  };
  out.CreateCall(port_function(out.unit, port.model, (slot.output ? "gate.out" : "gate.") + std::to_string(port.port),
                               slot.source->type, emit),
                 arguments);
}

}  // namespace devsc

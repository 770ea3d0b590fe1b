// The operations on maps.
#include <algorithm>

#include "compiler/codegen/emit/code_emitter.h"

namespace devsc {

using V = Emitter::V;

namespace {

bool may_hold_nan(Type key) {
  return key == real_type ||
         (is(key, Kind::Struct) &&
          std::ranges::any_of(key->fields, [](const devs::FieldInfo& field) { return may_hold_nan(field.type); }));
}

}  // namespace

SearchEnd CodeEmitter::search_map(Type type, V map, V key, Location where) {
  if (may_hold_nan(type->key)) fail_if(compare(Comparison::NotEqual, type->key, key, key), where, devs::Fault::NanKey);
  return MapNodes(*this, type, map).search(key);
}

void CodeEmitter::require_key(Type type, const SearchEnd& end, V key, Location where) {
  rarely(CreateNot(end.found), [&] { kernel_at("map_lacks", where, {unit.type_info(type), spill(type->key, key)}); });
}

V CodeEmitter::find_in_map(Type type, V map, V key, bool required, Location where) {
  const SearchEnd end = search_map(type, map, key, where);
  if (required) require_key(type, end, key, where);
  V value = MapNodes(*this, type, map).value(end.node);
  return required ? value : CreateSelect(end.found, value, unit.null);
}

V CodeEmitter::find_to_change(Type type, V address, V key, bool inserting, Location where) {
  const SearchEnd end = search_map(type, load(type, address), key, where);
  const auto existing = [&] {
    unshare(type, address, where);
    return MapNodes(*this, type, load(type, address)).value(end.node);
  };
  if (!inserting) {
    require_key(type, end, key, where);
    return existing();
  }
  V place = stack_space(sizeof(Word));
  when(
      end.found, [&] { CreateStore(existing(), place); },
      [&] {
        V fresh = CreateAdd(CreateExtractValue(load(type, address), 2), getInt32(1));
        make_room(type, address, fresh, true, where);
        const MapNodes nodes(*this, type, load(type, address));
        store(type->key, nodes.key(fresh), own({type->key, key}).value);
        store(type->element, nodes.value(fresh), llvm::Constant::getNullValue(unit.type_of(type->element)));
        kernel("map_attach", {address, unit.type_info(type), end.node, end.way});
        CreateStore(nodes.value(fresh), place);
      });
  return CreateLoad(unit.pointer, place);
}

V CodeEmitter::remove_from_map(Type type, V address, V key, Location where) {
  const SearchEnd end = search_map(type, load(type, address), key, where);
  require_key(type, end, key, where);
  unshare(type, address, where);
  const MapNodes nodes(*this, type, load(type, address));
  V removed = load(type->element, nodes.value(end.node));
  release(type->key, load(type->key, nodes.key(end.node)));
  kernel("map_detach", {address, unit.type_info(type), end.node});
  return removed;
}

V CodeEmitter::end_key(const Node& node, V map) {
  fail_if(CreateIsNull(length(map)), node.where, devs::Fault::EmptyMap);
  const MapNodes nodes(*this, node[0].type, map);
  return load(node.type, nodes.key(nodes.outermost(node.at_back())));
}

// It makes no list of the keys, so a loop that ends early costs only its turns.
void CodeEmitter::loop_over_map(const Node& node) {
  const std::size_t outer = cleanups_.size();
  const Operand map = node[1].writes ? own(evaluate(node[0][0])) : evaluate(node[0][0]);
  if (map.owned) cleanups_.push_back({map.type, spill(map.type, map.value)});
  const Type type = code_.locals[node.index].type;
  const MapNodes nodes(*this, map.type, map.value);
  const Loop targets{block(), block(), cleanups_.size(), map.owned && !is_managed(type) ? cleanups_.back() : Cleanup{}};
  nodes.follow(nodes.outermost(false), [&](V each) {
    store(type, locals_[node.index], load(type, node[0].op == Op::Keys ? nodes.key(each) : nodes.value(each)));
    loop_body(node, targets, nullptr);
    return nodes.successor(each);
  });
  CreateBr(targets.after);
  SetInsertPoint(targets.after);
  leave(outer);
  cleanups_.resize(outer);
}

}  // namespace devsc

// Maps: the search of the kernel's trees (runtime/kernel/maps.cpp), with the comparison of each type of key.
#include <algorithm>

#include "compiler/codegen/emit/code_emitter.h"
#include "runtime/kernel/values.h"

namespace devsc {

using V = Emitter::V;
using devs::MapNode;

namespace {

bool may_hold_nan(Type key) {
  return key == real_type ||
         (is(key, Kind::Struct) &&
          std::ranges::any_of(key->fields, [](const devs::FieldInfo& field) { return may_hold_nan(field.type); }));
}

// One map's nodes, by their numbers.
class Nodes {
 public:
  Nodes(Emitter& out, Type type, V map) : out_(out), type_(type), map_(map) {}

  V none() const { return out_.getInt32(devs::no_node); }
  V is_none(V node) const { return out_.CreateICmpEQ(node, none()); }
  V root() const {
    return out_.CreateSelect(out_.CreateIsNull(out_.length(map_)), none(), out_.CreateExtractValue(map_, 1));
  }
  V key(V node) const { return out_.offset(at(node), sizeof(MapNode)); }
  V value(V node) const { return out_.offset(at(node), devs::value_offset(type_)); }
  V child(V node, bool right) const {
    return link(node, offsetof(MapNode, child) + (right ? sizeof(std::uint32_t) : 0));
  }

  // The node with the least or the greatest key below `top`; none if `top` is.
  V outermost(V top, bool right) const {
    return follow(top, [&](V node) { return child(node, right); });
  }

  V successor(V node) const {
    V found = out_.stack_space(sizeof(Word));
    V right = child(node, true);
    out_.when(
        out_.CreateNot(is_none(right)), [&] { out_.CreateStore(outermost(right, false), found); },
        [&] {
          V top = follow(node, [&](V below) {
            V above = parent(below);
            V is_right = out_.CreateICmpEQ(child(out_.CreateSelect(is_none(above), below, above), true), below);
            return out_.CreateSelect(is_right, above, none());
          });
          out_.CreateStore(parent(top), found);
        });
    return out_.CreateLoad(out_.getInt32Ty(), found);
  }

  // Goes from node to node until `next` gives none. Returns the last, or none if `first` is.
  V follow(V first, const std::function<V(V node)>& next) const {
    llvm::BasicBlock* before = out_.GetInsertBlock();
    llvm::BasicBlock* step = out_.block();
    llvm::BasicBlock* after = out_.block();
    out_.CreateCondBr(is_none(first), after, step);
    out_.SetInsertPoint(step);
    llvm::PHINode* node = out_.CreatePHI(out_.getInt32Ty(), 2);
    node->addIncoming(first, before);
    V following = next(node);
    llvm::BasicBlock* stepped = out_.GetInsertBlock();
    node->addIncoming(following, stepped);
    out_.CreateCondBr(is_none(following), after, step);
    out_.SetInsertPoint(after);
    llvm::PHINode* last = out_.CreatePHI(out_.getInt32Ty(), 2);
    last->addIncoming(first, before);
    last->addIncoming(node, stepped);
    return last;
  }

 private:
  V at(V node) const {
    return out_.element(out_.offset(out_.CreateExtractValue(map_, 0), sizeof(devs::Buffer)), node,
                        devs::slot_size(type_));
  }
  V link(V node, Word place) const { return out_.read(out_.getInt32Ty(), out_.offset(at(node), place), "link"); }
  V parent(V node) const { return link(node, offsetof(MapNode, parent)); }

  Emitter& out_;
  Type type_;
  V map_;
};

}  // namespace

// Both children are loaded before the key is compared, so that the way down waits for one load, and has no branch.
CodeEmitter::SearchEnd CodeEmitter::search_map(Type type, V map, V key, Location where) {
  if (may_hold_nan(type->key)) fail_if(compare(Comparison::NotEqual, type->key, key, key), where, devs::Fault::NanKey);
  const Nodes nodes(*this, type, map);
  V found = spill(bool_type, getFalse());
  V to_right = spill(bool_type, getFalse());
  V last = nodes.follow(nodes.root(), [&](V node) {
    V left = nodes.child(node, false);
    V right = nodes.child(node, true);
    V theirs = load(type->key, nodes.key(node));
    V ordered = is_managed(type->key) ? order(type->key, key, theirs) : nullptr;
    V equal = ordered != nullptr ? CreateIsNull(ordered) : compare(Comparison::Equal, type->key, key, theirs);
    V greater =
        ordered != nullptr ? CreateICmpSGT(ordered, getInt32(0)) : compare(Comparison::Greater, type->key, key, theirs);
    store(bool_type, found, equal);
    store(bool_type, to_right, greater);
    return CreateSelect(equal, nodes.none(), CreateSelect(greater, right, left));
  });
  return {last, load(bool_type, found), load(bool_type, to_right)};
}

void CodeEmitter::require_key(Type type, const SearchEnd& end, V key, Location where) {
  rarely(CreateNot(end.found), [&] { kernel_at("map_lacks", where, {unit.type_info(type), spill(type->key, key)}); });
}

V CodeEmitter::find_in_map(Type type, V map, V key, bool required, Location where) {
  const SearchEnd end = search_map(type, map, key, where);
  if (required) require_key(type, end, key, where);
  V value = Nodes(*this, type, map).value(end.node);
  return required ? value : CreateSelect(end.found, value, unit.null);
}

V CodeEmitter::find_to_change(Type type, V address, V key, bool inserting, Location where) {
  const SearchEnd end = search_map(type, load(type, address), key, where);
  const auto existing = [&] {
    unshare(type, address, where);
    return Nodes(*this, type, load(type, address)).value(end.node);
  };
  if (!inserting) {
    require_key(type, end, key, where);
    return existing();
  }
  V place = stack_space(sizeof(Word));
  when(
      end.found, [&] { CreateStore(existing(), place); },
      [&] {
        CreateStore(kernel_at("map_attach", where,
                              {address, unit.type_info(type), spill(type->key, key), end.node, end.to_right}),
                    place);
      });
  return CreateLoad(unit.pointer, place);
}

V CodeEmitter::remove_from_map(Type type, V address, V key, Location where) {
  const SearchEnd end = search_map(type, load(type, address), key, where);
  require_key(type, end, key, where);
  V removed = stack_space(type->element->size);
  kernel_at("map_detach", where, {address, unit.type_info(type), end.node, removed});
  return load(type->element, removed);
}

V CodeEmitter::end_key(const Node& node, V map) {
  fail_if(CreateIsNull(length(map)), node.where, devs::Fault::EmptyMap);
  const Nodes nodes(*this, node[0].type, map);
  return load(node.type, nodes.key(nodes.outermost(nodes.root(), node.at_back())));
}

// It makes no list of the keys, so a loop that ends early costs only its turns.
void CodeEmitter::loop_over_map(const Node& node) {
  const std::size_t outer = cleanups_.size();
  const Operand map = node[1].writes ? own(evaluate(node[0][0])) : evaluate(node[0][0]);
  if (map.owned) cleanups_.push_back({map.type, spill(map.type, map.value)});
  const Type type = code_.locals[node.index].type;
  const Nodes nodes(*this, map.type, map.value);
  const Loop targets{block(), block(), cleanups_.size(), map.owned && !is_managed(type) ? cleanups_.back() : Cleanup{}};
  nodes.follow(nodes.outermost(nodes.root(), false), [&](V each) {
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

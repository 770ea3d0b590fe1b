#include "compiler/codegen/emit/map_search.h"

#include "runtime/kernel/map_nodes.h"

namespace devsc {

using V = Emitter::V;
using devs::MapNode;

V MapNodes::none() const { return out_.getInt32(devs::no_node); }

V MapNodes::at(V node) const {
  return out_.element(out_.offset(out_.CreateExtractValue(map_, 0), sizeof(devs::Buffer)), node,
                      devs::node_size(type_));
}

V MapNodes::key(V node) const { return out_.offset(at(node), sizeof(MapNode)); }
V MapNodes::value(V node) const {
  return out_.at_home(type_->element, out_.offset(at(node), devs::value_offset(type_)), {type_, 0});
}

V MapNodes::link(V node, Word place) const {
  return out_.read(out_.getInt32Ty(), out_.offset(at(node), place), "link");
}
V MapNodes::down(V node, bool right) const {
  return link(node, offsetof(MapNode, down) + (right ? sizeof(std::uint32_t) : 0));
}
V MapNodes::up(V node) const { return link(node, offsetof(MapNode, up)); }
V MapNodes::rank(V node) const { return link(node, offsetof(MapNode, rank)); }

V MapNodes::follow(V first, const std::function<V(V node)>& next) const {
  llvm::BasicBlock* before = out_.GetInsertBlock();
  llvm::BasicBlock* step = out_.block();
  llvm::BasicBlock* after = out_.block();
  out_.CreateCondBr(out_.CreateICmpEQ(first, none()), after, step);
  out_.SetInsertPoint(step);
  llvm::PHINode* node = out_.CreatePHI(out_.getInt32Ty(), 2);
  node->addIncoming(first, before);
  V following = next(node);
  llvm::BasicBlock* stepped = out_.GetInsertBlock();
  node->addIncoming(following, stepped);
  out_.CreateCondBr(out_.CreateICmpEQ(following, none()), after, step);
  out_.SetInsertPoint(after);
  llvm::PHINode* last = out_.CreatePHI(out_.getInt32Ty(), 2);
  last->addIncoming(first, before);
  last->addIncoming(node, stepped);
  return last;
}

V MapNodes::outermost_below(V top, bool right) const {
  return follow(top, [&](V node) { return down(node, right); });
}

V MapNodes::outermost(bool right) const {
  V root = out_.stack_space(sizeof(Word));
  out_.CreateStore(none(), root);
  out_.when(out_.CreateIsNotNull(out_.length(map_)), [&] {
    out_.rarely(out_.CreateIsNotNull(rank(none())), [&] {
      out_.kernel("map_order", {out_.CreateExtractValue(map_, 0), out_.length(map_), out_.unit.type_info(type_)});
    });
    out_.CreateStore(down(none(), false), root);
  });
  return outermost_below(out_.CreateLoad(out_.getInt32Ty(), root), right);
}

V MapNodes::successor(V node) const {
  V found = out_.stack_space(sizeof(Word));
  V right = down(node, true);
  out_.when(
      out_.CreateICmpNE(right, none()), [&] { out_.CreateStore(outermost_below(right, false), found); },
      [&] {
        V top = follow(node, [&](V below) {
          V above = up(below);
          return out_.CreateSelect(out_.CreateICmpEQ(down(above, true), below), above, none());
        });
        out_.CreateStore(up(top), found);
      });
  return out_.CreateLoad(out_.getInt32Ty(), found);
}

// As runtime/kernel/maps.cpp has it.
V MapNodes::hash_of(V hash, Type type, V key) const {
  if (type->kind == Kind::Struct) {
    for (unsigned field = 0; field < type->fields.size; ++field)
      hash = hash_of(hash, type->fields[field].type, out_.CreateExtractValue(key, field));
    return hash;
  }
  // The two zeros are one key.
  if (type == real_type)
    key = out_.CreateBitCast(out_.CreateFAdd(key, llvm::ConstantFP::getZero(key->getType())), out_.getInt64Ty());
  if (type == string_type) key = out_.kernel("digest_text", {out_.CreateExtractValue(key, 0), out_.length(key)});
  return out_.kernel("hash_with", {hash, key});
}

// Both children are loaded before the key is compared, so that the way down waits for one load, and has no branch.
SearchEnd MapNodes::search_tree(V key) const {
  const Type type = type_->key;
  V found = out_.spill(bool_type, out_.getFalse());
  V to_right = out_.spill(bool_type, out_.getFalse());
  V last = follow(down(none(), false), [&](V node) {
    V left = down(node, false);
    V right = down(node, true);
    V theirs = out_.load(type, this->key(node));
    V ordered = is_managed(type) ? out_.order(type, key, theirs) : nullptr;
    V equal = ordered != nullptr ? out_.CreateIsNull(ordered) : out_.compare(Comparison::Equal, type, key, theirs);
    V greater = ordered != nullptr ? out_.CreateICmpSGT(ordered, out_.getInt32(0))
                                   : out_.compare(Comparison::Greater, type, key, theirs);
    out_.store(bool_type, found, equal);
    out_.store(bool_type, to_right, greater);
    return out_.CreateSelect(equal, none(), out_.CreateSelect(greater, right, left));
  });
  return {last, out_.CreateZExt(out_.load(bool_type, to_right), out_.getInt32Ty()), out_.load(bool_type, found)};
}

SearchEnd MapNodes::search_table(V key, V hash) const {
  V holder = at(out_.CreateAnd(out_.CreateLShr(hash, 1), out_.mask(out_.CreateExtractValue(map_, 0))));
  V bucket = out_.element(out_.offset(holder, offsetof(MapNode, down)), out_.CreateAnd(hash, 1), sizeof(std::uint32_t));
  V found = out_.spill(bool_type, out_.getFalse());
  V last = follow(out_.read(out_.getInt32Ty(), bucket, "link"), [&](V node) {
    out_.when(is_managed(type_->key) ? out_.CreateICmpEQ(rank(node), hash) : out_.getTrue(), [&] {
      out_.store(bool_type, found,
                 out_.compare(Comparison::Equal, type_->key, key, out_.load(type_->key, this->key(node))));
    });
    return out_.CreateSelect(out_.load(bool_type, found), none(), up(node));
  });
  return {last, hash, out_.load(bool_type, found)};
}

void MapNodes::define_search(V key) const {
  const auto give = [&](const SearchEnd& end) {
    V parts[] = {end.node, end.way, end.found};
    out_.CreateAggregateRet(parts, std::size(parts));
    out_.SetInsertPoint(out_.block());
  };
  V has_buffer = out_.CreateIsNotNull(out_.CreateExtractValue(map_, 0));
  out_.when(has_buffer, [&] { out_.when(out_.CreateIsNull(rank(none())), [&] { give(search_tree(key)); }); });
  V hash = out_.CreateTrunc(hash_of(out_.word(0), type_->key, key), out_.getInt32Ty());
  out_.when(has_buffer, [&] { give(search_table(key, hash)); });
  give({none(), hash, out_.getFalse()});
  out_.CreateUnreachable();
}

SearchEnd MapNodes::search(V key) const {
  Unit& unit = out_.unit;
  llvm::Function* function = unit.function(
      "search." + std::to_string(unit.number_of(type_)),
      llvm::StructType::get(out_.getInt32Ty(), out_.getInt32Ty(), out_.getInt1Ty()),
      {unit.pointer, unit.type_of(type_), unit.type_of(type_->key)}, [&unit, type = type_](llvm::Function* made) {
        Emitter inside(unit, made, false);
        MapNodes(inside, type, inside.argument(1)).define_search(inside.argument(2));
      });
  V end = out_.CreateCall(function, {out_.run, map_, key});
  return {out_.CreateExtractValue(end, 0), out_.CreateExtractValue(end, 1), out_.CreateExtractValue(end, 2)};
}

}  // namespace devsc

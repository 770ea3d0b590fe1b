// Finds the way in a map (runtime/kernel/map_nodes.h), with the hash and the comparison of each type of key.
#pragma once

#include "compiler/codegen/emit/emitter.h"

namespace devsc {

struct SearchEnd {
  llvm::Value* node;  // the key's, if it is found
  llvm::Value* way;   // if not: with `node`, as devs_map_attach takes them
  llvm::Value* found;
};

// One map's nodes, by their numbers.
class MapNodes {
 public:
  using V = llvm::Value*;

  MapNodes(Emitter& out, Type type, V map) : out_(out), type_(type), map_(map) {}

  V key(V node) const;
  V value(V node) const;
  SearchEnd search(V key) const;

  // The node with the least or the greatest key, or none. It makes the map a tree, which successor() needs.
  V outermost(bool right) const;
  V successor(V node) const;
  // Goes from node to node until `next` gives none. Returns the last, or none if `first` is.
  V follow(V first, const std::function<V(V node)>& next) const;

 private:
  V none() const;
  V at(V node) const;
  V link(V node, Word place) const;
  V down(V node, bool right) const;
  V up(V node) const;
  V rank(V node) const;
  V outermost_below(V top, bool right) const;

  void define_search(V key) const;
  SearchEnd search_tree(V key) const;
  SearchEnd search_table(V key, V hash) const;
  V hash_of(V hash, Type type, V key) const;

  Emitter& out_;
  Type type_;
  V map_;
};

}  // namespace devsc

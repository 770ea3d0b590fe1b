// Translates one function of typed code.
//
// A managed value is either owned, and must be released or stored, or borrowed from a place. A borrowed one is retained
// only if something that is evaluated while it is in use could change that place.
#pragma once

#include "compiler/codegen/emit/map_search.h"
#include "compiler/codegen/emit/records.h"

namespace devsc {

class CodeEmitter : public RecordEmitter {
 public:
  CodeEmitter(Unit& target, llvm::Function* function, FunctionId code, bool process_form);
  void emit_body();
  void emit_part(const Node& part);

 private:
  struct Operand {
    Type type = nullptr;
    V value = nullptr;
    bool owned = false;
  };
  // A value that is in memory or in registers, perhaps inside a temporary that `holder` keeps alive.
  struct Found {
    V address = nullptr;
    V value = nullptr;
    Operand holder = {};
  };
  struct Cleanup {
    Type type;
    V address;
  };
  struct Loop {
    llvm::BasicBlock* next;
    llvm::BasicBlock* after;
    std::size_t cleanups;
    Cleanup snapshot = {};  // of a map, if it can be let go on the way out
  };

  // expressions.cpp
  Operand evaluate(const Node& node);
  V plain(const Node& node) { return evaluate(node).value; }
  V owned(const Node& node) { return own(evaluate(node)).value; }
  Operand own(Operand operand);
  void drop(const Operand& operand);
  void drop(const std::vector<Operand>& operands);
  std::vector<Operand> evaluate_operands(const Node& node, std::size_t first = 0, bool must_own = false);
  void let_go(const std::multimap<const Node*, Node>& releases, const Node& at);
  Found locate(const Node& node);
  Operand read_path(const Node& node);
  V apply(const Node& node, std::uint32_t primitive, const std::vector<V>& operands);
  V comparison(const Node& node);
  V call(const Node& node);
  V call_c(const Node& node);
  V root_argument(const Node& node);
  V checked_lane(const Node& node, const Port& port, V lane);
  V string_operation(const Node& node);
  V text_operation(const Node& node);
  V coupled(const Node& node);
  V serve(const Node& node);
  // The kernel's name for a function that draws.
  std::string drawing(std::string_view name) const { return (process_form_ ? "process_" : "") + std::string(name); }
  void append(V address, V text, Location where);

  // containers.cpp
  V make_list(const Node& node);
  V make_container(const Node& node);
  Operand read_container(const Node& node);
  V contains(Type type, V list, V wanted);
  V reduce(const Node& node, V list);
  bool is_schedulers(const Node& list) const;
  V check_index(const Node& node, V list, V index);
  void evaluate_indices(const Node& place, std::vector<Operand>& indices);
  V find_place(const Node& place, const Operand*& next_index, bool inserting = false);
  V change(const Node& node);

  // maps.cpp
  SearchEnd search_map(Type type, V map, V key, Location where);
  void require_key(Type type, const SearchEnd& end, V key, Location where);
  // The address of the value. If there is none: null, or an error if it is `required`.
  V find_in_map(Type type, V map, V key, bool required, Location where);
  // Likewise in the map at an address, which it unshares. A missing key is inserted, or else is an error.
  V find_to_change(Type type, V address, V key, bool inserting, Location where);
  V remove_from_map(Type type, V address, V key, Location where);
  V end_key(const Node& node, V map);
  void loop_over_map(const Node& node);

  // statements.cpp
  void make_locals(std::uint32_t parameters);
  void execute(const Node& node);
  V scope(const Node& node);
  V branch(const Node& node);
  void loop(const Node& node);
  void loop_body(const Node& node, const Loop& targets, V counter);
  void leave(std::size_t cleanups_kept);
  void return_from(V result);
  void assertion(const Node& node);
  void fail_as_stated(const Node& node);
  void fail_with_text(const Node& node, devs::Fault fault, const Node& text);
  void warn(const Node& node);
  void print(const Node& node);
  void emit(const Node& node);

  // components.cpp
  V component(const Node& node);
  V child(const Node& node, V children);
  // Returns false if the loop is not one.
  bool running_sum(const Node& loop);
  V key_of(const Component& declared);
  void shape(const Node& node);
  void make(const Node& node);

  FunctionId code_id_;
  const Function& code_;
  LastUses last_uses_;
  bool process_form_;
  bool in_scheduler_;
  V streams_;
  V scratch_;
  std::vector<V> locals_;
  std::vector<Cleanup> cleanups_;
  std::vector<Loop> loops_;
  std::vector<V> counters_;  // of the ForRange loops around the present node
};

}  // namespace devsc

#include "compiler/lower/defers.h"

#include <span>

#include "compiler/lower/nodes.h"

namespace devsc::lowering {
namespace {

class DeferWriter {
 public:
  explicit DeferWriter(Function& function) : function_(function) {}

  void rewrite(Node& node) {
    if (node.op == Op::Block) return rewrite_block(node);
    const std::size_t outer_loop = loop_start_;
    for (Node& operand : node.operands) {
      if (has_trait(node.op, trait::Loop) && &operand == &node.operands.back()) loop_start_ = pending_.size();
      rewrite(operand);
    }
    loop_start_ = outer_loop;
    if (!has_trait(node.op, trait::Jump)) return;
    const std::size_t kept = node.op == Op::Return ? 0 : loop_start_;
    if (pending_.size() == kept) return;
    std::vector<Node> statements;
    if (!node.operands.empty()) find_first(node.operands[0], statements);
    add_pending(kept, statements);
    statements.push_back(std::move(node));
    node = block(std::move(statements));
  }

 private:
  void rewrite_block(Node& node) {
    const std::size_t outer = pending_.size();
    std::vector<Node> statements;
    for (Node& statement : node.operands) {
      if (statement.op == Op::Defer) {
        lower_defers(function_, statement.operands[0]);
        pending_.push_back(std::move(statement.operands[0]));
      } else {
        rewrite(statement);
        statements.push_back(std::move(statement));
      }
    }
    if (pending_.size() > outer && node.type != nullptr) {
      Node result = std::move(statements.back());
      statements.pop_back();
      find_first(result, statements);
      add_pending(outer, statements);
      statements.push_back(std::move(result));
    } else {
      add_pending(outer, statements);
    }
    pending_.resize(outer);
    node.operands = std::move(statements);
  }

  // A result is found before any `defer` runs.
  void find_first(Node& result, std::vector<Node>& statements) {
    Node found = add_local(function_, "result", result.type);
    statements.push_back(declare(found, std::move(result)));
    result = std::move(found);
  }

  void add_pending(std::size_t kept, std::vector<Node>& statements) const {
    const std::span due = std::span(pending_).subspan(kept);
    statements.insert(statements.end(), due.rbegin(), due.rend());
  }

  Function& function_;
  std::vector<Node> pending_;
  std::size_t loop_start_ = 0;  // how many were pending when the innermost loop began
};

}  // namespace

void lower_defers(Function& function, Node& code) { DeferWriter(function).rewrite(code); }

}  // namespace devsc::lowering

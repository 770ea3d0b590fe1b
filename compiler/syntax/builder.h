// Builds the syntax tree from ANTLR's parse tree, by plain recursion.
#pragma once

#include "DevsParser.h"
#include "compiler/support/diagnostics.h"
#include "compiler/syntax/ast.h"

namespace devsc {

inline Location location_of(FileId file, const antlr4::Token* first, const antlr4::Token* last) {
  // A stretch that runs over several lines is marked to the end of its first.
  const std::size_t length =
      first->getType() == antlr4::Token::EOF ? 1 : last->getStopIndex() + 1 - first->getStartIndex();
  return {file, static_cast<std::uint32_t>(first->getLine()),
          static_cast<std::uint32_t>(first->getCharPositionInLine() + 1), static_cast<std::uint32_t>(length)};
}

class Builder {
 public:
  using P = DevsParser;

  Builder(FileId file, Diagnostics& diagnostics) : file_(file), diagnostics_(diagnostics) {}

  ast::Declaration declaration(P::DeclarationContext* context);
  ast::Expr expression(P::ExpressionContext* context);

  ast::Declaration property(P::QuestionContext* context);

 private:
  Location at(const antlr4::Token* token) const { return location_of(file_, token, token); }
  Location at(antlr4::ParserRuleContext* context) const { return location_of(file_, context->start, context->stop); }
  ast::Name name(const antlr4::Token* token) const { return {token->getText(), at(token)}; }
  ast::Name name(P::NameContext* context) const { return context == nullptr ? ast::Name() : name(context->start); }
  std::vector<ast::Name> names(const std::vector<P::NameContext*>& contexts) const;

  // build_declarations.cpp
  ast::Type type(P::TypeContext* context);
  ast::Type unmarked_type(P::TypeContext* context);
  ast::Type enum_type(P::EnumMembersContext* context, Location where);
  std::optional<ast::Type> optional_type(P::TypeContext* context);
  template <class Context>
  ast::Declaration named_value(ast::Declaration::Kind kind, Context* context);
  template <class Context>
  ast::Declaration callable(ast::Declaration::Kind kind, Context* context);
  ast::Declaration import(P::ImportDeclContext* context);
  ast::Declaration enumeration(P::EnumDeclContext* context);
  ast::Declaration function(P::FunctionDeclContext* context);
  ast::Declaration extern_function(P::ExternDeclContext* context);
  ast::Declaration structure(P::StructDeclContext* context);
  ast::Declaration model(P::ModelDeclContext* context);
  ast::Declaration member(P::SharedMemberContext* context);
  ast::Declaration member(P::AtomicMemberContext* context);
  ast::Declaration member(P::CoupledMemberContext* context);
  ast::Declaration member(P::StructureContext* context);
  ast::Declaration group(P::StructureBlockContext* context);
  ast::Declaration component(P::ComponentDeclContext* context);
  ast::Declaration coupling(P::CouplingContext* context);
  ast::Endpoint endpoint(P::EndpointContext* context);
  ast::Endpoint target(P::TargetContext* context);
  ast::IndexedName indexed_name(P::IndexedNameContext* context);

  // build_code.cpp
  ast::Statement block(P::BlockContext* context);
  ast::Statement statement(P::StatementContext* context);
  ast::Statement assertion(P::AssertionContext* context);
  ast::Statement simple_statement(P::SimpleStatementContext* context);
  ast::Statement try_statement(P::TryStatementContext* context);
  ast::Expr guard(P::GuardContext* context);
  std::optional<ast::Expr> optional_expression(P::ExpressionContext* context);
  std::vector<ast::Expr> expressions(const std::vector<P::ExpressionContext*>& contexts);
  ast::Expr make(ast::Expr::Kind kind, Location where, std::vector<ast::Expr> operands, std::string text = {});
  ast::Expr chain(const std::vector<P::OperandContext*>& operands,
                  const std::vector<P::BinaryOperatorContext*>& operators, std::size_t& next, int loosest);
  ast::Expr range(P::RangeContext* context);
  ast::Expr operand(P::OperandContext* context);
  ast::Expr call(ast::Expr callee, P::ArgumentsContext* context, Location where);
  ast::Expr generic(const ast::Expr& named, P::TypesContext* context, Location where);
  ast::Expr primary(P::PrimaryContext* context);
  ast::Expr brackets(P::BracketsContext* context);
  ast::Expr comprehension(ast::Expr element, P::ComprehensionContext* context, Location where);
  ast::Expr string(const antlr4::Token* token);

  FileId file_;
  Diagnostics& diagnostics_;
};

}  // namespace devsc

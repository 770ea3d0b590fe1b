#include <fmt/core.h>

#include "compiler/ir/primitive.h"
#include "compiler/ir/print.h"
#include "compiler/ir/wire.h"

namespace devsc {
namespace {

constexpr const char* op_names[] = {
#define DEVSC_OP_TEXT(name) #name,
    DEVSC_OPS(DEVSC_OP_TEXT)
#undef DEVSC_OP_TEXT
};

std::string type_suffix(Type type) { return type == nullptr ? "" : fmt::format(": {}", type->name); }

std::string detail(const Program& program, const Function& function, const Node& node) {
  static constexpr const char* comparisons[] = {"==", "!=", "<", "<=", ">", ">="};
  switch (node.op) {
    case Op::Literal:
      return to_text(node.type, node.value, node.type == string_type ? devs::Style::Json : devs::Style::Str,
                     program.decimals);
    case Op::Constant: return program.constants[node.index].name;
    case Op::Local:
    case Op::Declare:
    case Op::ForRange:
    case Op::ForEach: return fmt::format("{}#{}", function.locals[node.index].name, node.index);
    case Op::Field: return program[function.owner].fields[node.index].name;
    case Op::FieldOf: return program[node.model].fields[node.index].name;
    case Op::ReportOf: return program[node.model].reports[node.index].name;
    case Op::Child:
    case Op::ChildAt:
    case Op::ChildCount: return program[node.model].components[node.index].name;
    case Op::Shape:
    case Op::Make:
    case Op::Selected: return program[function.owner].components[node.index].name;
    case Op::Member: return node[0].type->fields[node.index].name;
    case Op::Bag:
    case Op::BagLength: return program[function.owner].inputs[node.index].name;
    case Op::Emit: return program[function.owner].outputs[node.index].name;
    case Op::Call: return fmt::format("{}@{}", program.functions[node.index].name, node.index);
    case Op::Compare: return comparisons[node.index];
    case Op::Push:
    case Op::Pop:
    case Op::EndKey: return node.index == 0 ? "front" : "back";
    case Op::Update:
      if (node[0].type == string_type) return "Join";
      [[fallthrough]];
    case Op::Primitive:
    case Op::Sum:
    case Op::Extreme: return std::string(info(static_cast<Primitive>(node.index)).name);
    default: return "";
  }
}

void print_node(const Program& program, const Function& function, const Node& node, std::size_t depth,
                std::ostream& out) {
  const std::string shown = detail(program, function, node);
  out << std::string(2 * depth, ' ') << op_names[static_cast<std::size_t>(node.op)] << (shown.empty() ? "" : " ")
      << shown << type_suffix(node.type) << "\n";
  for (const Node& operand : node.operands) print_node(program, function, operand, depth + 1, out);
}

}  // namespace

void print(const Program& program, std::ostream& out) {
  static constexpr const char* field_kinds[] = {"parameter", "const", "let", "state"};
  for (const Constant& constant : program.constants) {
    out << fmt::format("const {}{} = {:.200}\n", constant.name, type_suffix(constant.type),
                       to_text(constant.type, constant.value, devs::Style::Str, program.decimals));
  }
  for (const Model& model : program.models) {
    out << (model.atomic ? "atomic " : "coupled ") << model.name << "\n";
    for (const Field& field : model.fields)
      out << "  " << field_kinds[static_cast<int>(field.kind)] << " " << field.name << type_suffix(field.type) << "\n";
    for (const Port& port : model.inputs) out << "  in " << port.name << type_suffix(port.type) << "\n";
    for (const Port& port : model.outputs) out << "  out " << port.name << type_suffix(port.type) << "\n";
  }
  for (const Function& function : program.functions) {
    out << "fn " << (function.owner ? program[function.owner].name + "." : "") << function.name << "@"
        << &function - program.functions.data() << "(";
    for (std::uint32_t parameter = 0; parameter < function.parameter_count; ++parameter) {
      out << (parameter > 0 ? ", " : "") << function.locals[parameter].name << "#" << parameter
          << type_suffix(function.locals[parameter].type);
    }
    out << ")" << type_suffix(function.result) << "\n";
    print_node(program, function, function.body, 1, out);
  }
}

}  // namespace devsc

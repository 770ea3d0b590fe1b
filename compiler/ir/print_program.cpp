#include <fmt/core.h>

#include "compiler/ir/primitive.h"
#include "compiler/ir/print.h"
#include "compiler/ir/wire.h"

namespace devsc {
namespace {

std::string type_suffix(Type type) { return type == nullptr ? "" : fmt::format(": {}", type->name); }

std::string detail(const Program& program, const Function& function, const Node& node) {
  static constexpr const char* comparisons[] = {"==", "!=", "<", "<=", ">", ">="};
  static constexpr const char* text_operations[] = {"Byte", "Cut", "Find", "Parse"};
  static constexpr const char* services[] = {"Turn",      "Holding",   "Window",   "StreamFamily",
                                             "NewStream", "GetStream", "SetStream"};
  if (node.op == Op::Literal) {
    return to_text(node.type, node.value, node.type == string_type ? devs::Style::Json : devs::Style::Str,
                   program.decimals);
  }
  if (node.op == Op::MadeAs) return program[node.model].name;
  switch (info(node.op).index) {
    case IndexMeaning::Constant: return program.constants[node.index].name;
    case IndexMeaning::Local: return fmt::format("{}#{}", function.locals[node.index].name, node.index);
    case IndexMeaning::Field: return program[function.owner].fields[node.index].name;
    case IndexMeaning::FieldOf: return program[node.model].fields[node.index].name;
    case IndexMeaning::ReportOf: return program[node.model].reports[node.index].name;
    case IndexMeaning::ChildOf: return program[node.model].components[node.index].name;
    case IndexMeaning::Declaration: return program[function.owner].components[node.index].name;
    case IndexMeaning::Member: return node[0].type->fields[node.index].name;
    case IndexMeaning::Input: return program[function.owner].inputs[node.index].name;
    case IndexMeaning::Output: return program[function.owner].outputs[node.index].name;
    case IndexMeaning::Function: return fmt::format("{}@{}", program[node.callee()].name, node.index);
    case IndexMeaning::Extern: return program.externs[node.index].name;
    case IndexMeaning::Comparison: return comparisons[node.index];
    case IndexMeaning::End: return node.at_back() ? "back" : "front";
    case IndexMeaning::TextOperation: return text_operations[node.index];
    case IndexMeaning::Service: return services[node.index];
    case IndexMeaning::Primitive:
      return node.op == Op::Update && node[0].type == string_type ? "Join" : std::string(info(node.primitive()).name);
    case IndexMeaning::InlinedCall:
      return node.index == 0 ? "" : "in " + program[program.inlined_calls[node.index - 1].callee].name;
    case IndexMeaning::Fault:
    case IndexMeaning::None:
    case IndexMeaning::Coupling:
    case IndexMeaning::Refusal:
    case IndexMeaning::RootParameter:
    case IndexMeaning::SelectKind:
    case IndexMeaning::Flag: break;
  }
  return "";
}

void print_node(const Program& program, const Function& function, const Node& node, std::size_t depth,
                std::ostream& out) {
  const std::string shown = detail(program, function, node);
  out << std::string(2 * depth, ' ') << info(node.op).name << (shown.empty() ? "" : " ") << shown
      << type_suffix(node.type) << "\n";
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

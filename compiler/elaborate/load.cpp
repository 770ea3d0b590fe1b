// The values of `load` and `--set NAME=@FILE`.
#include "runtime/data/load.h"

#include "compiler/elaborate/constants.h"
#include "compiler/ir/wire.h"
#include "runtime/data/input_error.h"
#include "runtime/data/limits.h"

namespace devsc {

void Constants::prepare_defaults(Type type, const Node& at, std::set<Type>& seen) {
  if (type == nullptr || !seen.insert(type).second) return;
  if (program_.struct_index.contains(type)) struct_zero(program_, type, at);
  for (const Type inner : {type->key, type->element}) prepare_defaults(inner, at, seen);
  for (const devs::FieldInfo& field : type->fields) prepare_defaults(field.type, at, seen);
}

Value Constants::load(const Node& at) {
  std::set<Type> seen;
  prepare_defaults(at.type, at, seen);
  // The operands are the constants `columns` and `units`, which their types tell apart.
  devs::ColumnOptions options;
  for (const Node& option : at.operands) {
    for (const auto& [field, value] : constant(program_, option.index, option).entries()) {
      if (option.type->element == string_type) {
        options.headers.emplace(field.text(), value.text());
      } else {
        options.units.emplace(field.text(), value.as_int());
      }
    }
  }
  try {
    const std::string& text = program_.sources->disk.read(at.value.text(), devs::limits::loaded_file_bytes);
    return decode(
        at.type, devs::load_text(at.value.text(), text, at.type, {program_.decimals, program_.epoch.c_str()}, options));
  } catch (const devs::InputError& error) {
    diagnostics_.report(at.where, Diag::CannotLoad, error.fault());
    throw AlreadyReported();
  }
}

}  // namespace devsc

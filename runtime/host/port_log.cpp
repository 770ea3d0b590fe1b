#include "runtime/host/port_log.h"

#include <algorithm>

#include "runtime/data/csv_cell.h"
#include "runtime/data/messages.h"
#include "runtime/data/value_text.h"
#include "runtime/host/leaves.h"

namespace devs {
namespace {

void add_columns(const std::string& name, const TypeInfo& declared, std::vector<std::string>& columns) {
  const TypeInfo& type = without_option(declared);
  if (!is_record(type)) return columns.push_back(name.empty() ? "value" : name);
  for (const FieldInfo& field : type.fields)
    add_columns(name.empty() ? field.name : name + "." + field.name, *field.type, columns);
}

// A segment quotes all text that does not begin with one of A to Z. Here any alphabet is bare, but not symbols and
// full-width forms, whose `=` or `-` a spreadsheet may take for the real one.
std::string cell_of(const TypeInfo& type, const Word* words, Int decimals) {
  const auto* bytes = reinterpret_cast<const unsigned char*>(words + 1);
  const bool is_bare =
      type.kind == Kind::String && *words > 0 && bytes[0] >= 0xC3 && bytes[0] != 0xE2 && bytes[0] != 0xEF;
  return value_text(&type, words, is_bare ? Style::Str : Style::Cell, decimals);
}

// `words` is null inside a `none`, whose cells are empty.
void append_cells(std::string& row, const TypeInfo& declared, const Word* words, Int decimals) {
  const TypeInfo& type = without_option(declared);
  if (words != nullptr) words = held_value(declared, words);
  if (!is_record(type)) {
    row += ',';
    if (words != nullptr) append_csv_cell(row, cell_of(type, words, decimals));
    return;
  }
  for (const FieldInfo& field : type.fields) {
    append_cells(row, *field.type, words, decimals);
    if (words != nullptr) words = skip_value(field.type, words);
  }
}

}  // namespace

PortLog::PortLog(const ModelInfo& model, const std::string& port)
    : port_(std::ranges::find(model.outputs, port, &PortInfo::name)),
      number_(port_ - model.outputs.begin()),
      decimals_(model.decimals) {
  if (port_ != model.outputs.end()) return;
  throw InputError("--log: " + backticked(model.name) + " has no output " + backticked(port) + "; it has " +
                   names_of(model.outputs));
}

std::string PortLog::header(std::vector<std::string> leading) const {
  leading.emplace_back("time");
  if (port_->length >= 0) leading.emplace_back("index");
  std::vector<std::string> fields;
  if (port_->type != nullptr) add_columns("", *port_->type, fields);
  std::string header;
  for (auto name = leading.begin(); name != leading.end(); ++name) {
    const bool comes_again = std::find(name + 1, leading.end(), *name) != leading.end();
    header.append(comes_again ? "parameter." : "").append(*name) += ',';
  }
  for (const std::string& field : fields) {
    if (std::ranges::count(leading, field) > 0) header.append(port_->name) += '.';
    header.append(field) += ',';
  }
  header.back() = '\n';
  return header;
}

void PortLog::append_row(std::string& text, Time time, Message message) const {
  text += time_text(time, decimals_);
  if (port_->length >= 0) text.append(",").append(std::to_string(message.index));
  if (port_->type != nullptr) append_cells(text, *port_->type, message.value, decimals_);
  text += '\n';
}

}  // namespace devs

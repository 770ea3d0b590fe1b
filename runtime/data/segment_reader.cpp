#include "runtime/data/segment_reader.h"

#include <algorithm>
#include <charconv>

#include "runtime/data/forms.h"
#include "runtime/data/messages.h"
#include "runtime/data/spelling.h"
#include "runtime/data/value_text.h"

namespace devs {
namespace {

constexpr const char* no_header = "found no header; the first row must name the columns: time,port,value";

// `brackets` is what follows the port's name in its cell.
std::uint32_t read_index(const PortInfo& port, std::string_view brackets) {
  if (port.length < 0) {
    if (brackets.empty()) return 0;
    throw BadValue("the port " + backticked(port.name) + " is no array, and takes no index");
  }
  const std::string_view digits = brackets.ends_with(']') ? trimmed(brackets.substr(1, brackets.size() - 2)) : "";
  std::uint32_t index = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), index);
  if (error == std::errc() && end == digits.end() && index < port.length) return index;
  throw BadValue("the port array " + backticked(port.name) + " needs an index below " + std::to_string(port.length) +
                 ", as in " + port.name + "[0], but found " + backticked(port.name + std::string(brackets)));
}

}  // namespace

SegmentReader::SegmentReader(std::vector<std::string> paths, const ModelInfo& model, OutputRows output_rows, Time until)
    : paths_(std::move(paths)),
      model_(model),
      output_rows_(output_rows),
      until_(until),
      cells_({model.decimals, model.epoch}) {
  std::ranges::for_each(paths_, check_readable);
  if (std::ranges::count(paths_, "-") > 1) throw InputError("standard input can be read only once");
  for (const auto& [kind, ports] : {std::pair(EventKind::Input, model.inputs), {EventKind::Output, model.outputs}}) {
    for (std::uint32_t number = 0; number < ports.size; ++number) {
      ports_.emplace(ports[number].name, NamedPort{kind, number, &ports[number]});
    }
  }
}

bool SegmentReader::next(SegmentRow& row) {
  if (latest_ > until_ || !next_csv_row()) return false;
  const bool is_untimed = await_ && trimmed(csv_->cell(time_column_)).empty();
  try {
    row.time = latest_ = is_untimed ? latest_ : read_time();
    if (latest_ > until_) return false;
    read_event(row);
  } catch (const BadValue& error) {
    throw csv_->error(error.what());
  }
  row.is_untimed = is_untimed;
  row.file = file_name_;
  row.line = csv_->line();
  for (const std::string& warning : cells_.take_warnings()) warn(warning);
  return true;
}

void SegmentReader::warn(const std::string& text) const {
  if (warns_) warn_at(csv_->name(), csv_->line(), text);
}

bool SegmentReader::next_csv_row() {
  while (csv_ == nullptr || !csv_->next()) {
    if (opened_ == paths_.size()) return false;
    open(paths_[opened_++]);
  }
  return true;
}

void SegmentReader::open(const std::string& path) {
  file_ = std::make_unique<InputFile>(path, !await_);
  file_name_ = path == "-" ? InputFile::standard_input_name : std::string_view(path);
  const auto stream = [this](std::string& text) {
    if (before_reading_) before_reading_();
    if (await_) await_(file_->descriptor());
    return file_->read_more(text);
  };
  const auto score = [](const Cells& row, char) { return count_named(row, {"time", "port"}) / 2; };
  csv_ = std::make_unique<CsvReader>(file_->name(), stream, FirstRow{score, 1, true, no_header});
  if (has_long_rows_) csv_->allow_long_rows();
  if (!csv_->next()) return;
  const auto time = csv_->find_column("time");
  const auto port = csv_->find_column("port");
  if (!time || !port) throw csv_->error(no_header);
  time_column_ = *time;
  port_column_ = *port;
  value_column_ = csv_->find_column("value");
  cells_.begin_file(csv_->separator());
  find_value_parts();
}

void SegmentReader::find_value_parts() try {
  constexpr std::string_view prefix = "value.";
  std::vector<Heading> headings;
  for (const auto& [column, text] : headings_of(csv_->cells())) {
    if (equal_but_for_case(text.substr(0, prefix.size()), prefix))
      headings.push_back({column, text.substr(prefix.size())});
  }
  value_parts_.clear();
  part_columns_.clear();
  for (const auto& [name, port] : ports_) {
    const TypeInfo* type = port.info->type;
    if (headings.empty() || type == nullptr || !is_record(without_option(*type))) continue;
    RecordReader reader(*type, csv_->cells(), headings, {}, "value");
    if (reader.uses_any()) value_parts_.emplace(type, std::pair(std::move(reader), false));
  }
  for (const Heading& heading : headings) {
    if (std::ranges::any_of(value_parts_, [&](const auto& entry) { return entry.second.first.uses(heading.column); })) {
      part_columns_.push_back(heading.column);
    } else {
      warn("the column " + backticked(csv_->cell(heading.column)) + " is ignored: no port's value has such a field");
    }
  }
} catch (const BadValue& error) {
  throw csv_->error(error.what());
}

void SegmentReader::read_value(const PortInfo& port, std::string_view cell) {
  value_.clear();
  const auto parts = trimmed(cell).empty() ? value_parts_.find(port.type) : value_parts_.end();
  if (parts == value_parts_.end()) {
    if (port.type != nullptr && !value_column_) throw BadValue("the file has no `value` column");
    return cells_.read(port.type, cell, value_);
  }
  auto& [reader, has_read] = parts->second;
  if (!std::exchange(has_read, true)) {
    for (const std::string& warning : reader.header_warnings()) warn("port " + backticked(port.name) + ": " + warning);
  }
  reader.read(*csv_, cells_, value_);
}

Time SegmentReader::read_time() {
  const Time time = cells_.read_time(csv_->cell(time_column_));
  if (time < 0 && read_moment(trimmed(csv_->cell(time_column_))))
    throw BadValue("this row's date is before the epoch, where the run begins");
  if (time < 0 || time == time_inf) throw BadValue("a row's time must be finite and not negative");
  if (time >= latest_) return time;
  throw BadValue("time goes back from " + time_text(latest_, model_.decimals) + "s to " +
                 time_text(time, model_.decimals) + "s; rows must be in order of time, from one file to the next too");
}

const SegmentReader::NamedPort& SegmentReader::find_port(std::string_view name) const {
  const bool outputs_too = output_rows_ == OutputRows::Allowed;
  const auto found = ports_.find(name);
  if (found == ports_.end()) {
    throw BadValue(backticked(model_.name) + " has no port " + backticked(name) + "; its inputs: " +
                   names_of(model_.inputs) + (outputs_too ? "; its outputs: " + names_of(model_.outputs) : ""));
  }
  if (found->second.kind == EventKind::Output && !outputs_too) {
    throw BadValue(backticked(name) + " is an output port, and only inputs can be sent; its inputs: " +
                   names_of(model_.inputs) + "; --replay takes a segment that has both");
  }
  return found->second;
}

void SegmentReader::read_event(SegmentRow& row) {
  const std::string_view spelled = trimmed(csv_->cell(port_column_));
  const std::string_view value = value_column_ ? csv_->cell(*value_column_) : "";
  if (spelled.empty()) {
    const auto refuse_value = [](std::string_view cell) {
      if (!trimmed(cell).empty()) throw BadValue("the value " + backticked(cell) + " has no port");
    };
    refuse_value(value);
    // Beside a `value` column, others are free to be notes.
    for (std::size_t part = 0; !value_column_ && part < part_columns_.size(); ++part)
      refuse_value(csv_->cell(part_columns_[part]));
    row = {.time = row.time, .message = {}, .file = {}};
    return;
  }
  const std::string_view name = spelled.substr(0, spelled.find('['));
  const NamedPort& port = find_port(name);
  const std::uint32_t index = read_index(*port.info, spelled.substr(name.size()));
  try {
    read_value(*port.info, value);
  } catch (const BadValue& error) {
    throw BadValue("port " + backticked(name) + ": " + error.what());
  }
  row.kind = port.kind;
  row.message = {port.number, index, value_.data()};
}

}  // namespace devs

#include "runtime/data/segment_writer.h"

#include "runtime/data/csv_cell.h"
#include "runtime/data/value_text.h"

namespace devs {

SegmentWriter::SegmentWriter(OutputFile& file, const ModelInfo& model) : file_(file), model_(model) {
  file_.write("time,port,value\n");
}

void SegmentWriter::null_event(Time time) { file_.write(time_text(time, model_.decimals) + ",,\n"); }

void SegmentWriter::event(Time time, const PortInfo& port, Message message) {
  if (time != latest_) {
    latest_ = time;
    char* const end = format_time(time_cell_, time, model_.decimals);
    *end = ',';
    time_cell_size_ = end + 1 - time_cell_;
  }
  file_.write({time_cell_, time_cell_size_});
  port.length < 0 ? file_.write(port.name) : file_.write(port_text(port, message.index));
  file_.write(",");
  if (port.type != nullptr) write_value(*port.type, message.value);
  file_.write("\n");
}

void SegmentWriter::write_value(const TypeInfo& type, const Word* words) {
  const bool may_need_quotes =
      type.kind == Kind::String || type.kind == Kind::List || type.kind == Kind::Map || type.kind == Kind::Struct;
  if (!may_need_quotes) {
    const auto write = [](void* file, const char* text, std::size_t size) {
      static_cast<OutputFile*>(file)->write({text, size});
    };
    format_value({&file_, write}, &type, words, Style::Cell, model_.decimals);
    return;
  }
  value_.clear();
  cell_.clear();
  format_value(sink_into(value_), &type, words, Style::Cell, model_.decimals);
  append_csv_cell(cell_, value_);
  file_.write(cell_);
}

std::string port_text(const PortInfo& port, std::uint32_t index) {
  return port.length < 0 ? port.name : port.name + ("[" + std::to_string(index) + "]");
}

}  // namespace devs

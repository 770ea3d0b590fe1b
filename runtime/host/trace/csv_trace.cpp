// A trace for scripts: a row for each message and each transition.
#include "runtime/data/csv_cell.h"
#include "runtime/data/segment_writer.h"
#include "runtime/data/value_text.h"
#include "runtime/host/trace/trace.h"

namespace devs {
namespace {

class CsvTrace : public Trace {
 public:
  CsvTrace(const RunOptions& options, const ModelInfo& model) : Trace(options, model) {
    file().write("time,component,event,port,value,next\n");
  }

  bool shows_all_items() const override { return true; }
  void finish(Time) override {}

 private:
  void add(const ComponentInfo& component) override { components_.emplace_back(component); }

  void message(std::size_t id, Time time, bool output, Message message) override {
    const PortInfo& port = components_[id].port(output, message);
    write_row({time_text(time, model().decimals), components_[id].path, output ? "output" : "input",
               port_text(port, message.index), value_text(port.type, message.value, Style::Cell, model().decimals),
               ""});
  }

  void transition(std::size_t id, Time time, Transition kind, const Word* state, Time next) override {
    write_row({time_text(time, model().decimals), components_[id].path, name_of(kind), "",
               components_[id].state_json(state, model().decimals), time_text(next, model().decimals)});
  }

  void write_row(std::initializer_list<std::string_view> cells) {
    row_.clear();
    for (const std::string_view cell : cells) {
      append_csv_cell(row_, cell);
      row_ += ',';
    }
    row_.back() = '\n';
    file().write(row_);
  }

  std::vector<TracedComponent> components_;
  std::string row_;
};

}  // namespace

std::unique_ptr<Trace> open_csv_trace(const RunOptions& options, const ModelInfo& model) {
  return std::make_unique<CsvTrace>(options, model);
}

}  // namespace devs

#include "compiler/explore/accept/events.h"

#include "compiler/ir/wire.h"

namespace devsc::explore {

bool shows(const Network& network, const PortValue& output, const PortValue& row) {
  if (output == row) return true;
  // Only NaNs differ in their bits and not in how they are written.
  if (output.port != row.port || output.index != row.index || !output.value.holds_nan()) return false;
  const Type type = network.port({root_instance, true, row.port}).type;
  return to_text(type, output.value, devs::Style::Json, 0) == to_text(type, row.value, devs::Style::Json, 0);
}

EventReader::EventReader(const Network& network, const std::vector<std::string>& paths, Time until)
    : network_(network), signature_(network), rows_(paths, signature_.info(), devs::OutputRows::Allowed, until) {
  rows_.allow_long_rows();
}

std::optional<Event> EventReader::next_row() {
  devs::SegmentRow row;
  ended_ = ended_ || !rows_.next(row);
  if (ended_) return std::nullopt;
  Event event{row.time, row.kind, {}, row.file, row.line};
  if (row.kind != EventKind::Null) {
    const Type type = network_.port({root_instance, row.kind == EventKind::Output, row.message.port}).type;
    event.messages.push_back({row.message.port, row.message.index, decode(type, row.message.value)});
  }
  return event;
}

// The inputs of one time are one bag, which joins the first step at that time.
void EventReader::read_instant() {
  if (!ahead_) ahead_ = next_row();
  for (const Time time = ahead_ ? ahead_->time : 0; ahead_ && ahead_->time == time; ahead_ = next_row()) {
    if (ahead_->kind != EventKind::Input) {
      instant_.push_back(std::move(*ahead_));
    } else if (instant_.empty() || instant_.front().kind != EventKind::Input) {
      instant_.push_front(std::move(*ahead_));
    } else {
      instant_.front().messages.push_back(std::move(ahead_->messages[0]));
    }
  }
  const auto outputs = std::make_shared<Bag>();
  for (Event& event : instant_) {
    event.outputs_then = outputs;
    event.outputs_before = outputs->size();
    if (event.kind == EventKind::Output) outputs->push_back(event.messages[0]);
  }
}

std::optional<Event> EventReader::next() {
  if (!network_.program->parallel) return next_row();
  if (instant_.empty()) read_instant();
  if (instant_.empty()) return std::nullopt;
  Event event = std::move(instant_.front());
  instant_.pop_front();
  return event;
}

}  // namespace devsc::explore

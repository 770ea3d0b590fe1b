// A segment's rows, as the events that a path must show one after another.
#pragma once

#include <deque>

#include "compiler/explore/machine/step.h"
#include "compiler/ir/signature.h"
#include "runtime/data/segment_reader.h"

namespace devsc::explore {

using devs::EventKind;

struct Event {
  Time time = 0;
  EventKind kind = EventKind::Null;
  Bag messages = {};           // one, but for the inputs of one time in Parallel DEVS
  std::string_view file = {};  // empty if no row stands for it
  std::size_t line = 0;

  // In Parallel DEVS: all the outputs of this time, and how many of them come before this event. Many components choose
  // in one step there, and the rows ahead tell most of the combinations apart.
  std::shared_ptr<const Bag> outputs_then = {};
  std::size_t outputs_before = 0;
};

// Whether a root output would be written as this row is.
bool shows(const Network& network, const PortValue& output, const PortValue& row);

class EventReader {
 public:
  EventReader(const Network& network, const std::vector<std::string>& paths, Time until);

  // Throws devs::InputError.
  std::optional<Event> next();

 private:
  std::optional<Event> next_row();
  void read_instant();

  const Network& network_;
  Signature signature_;
  devs::SegmentReader rows_;
  bool ended_ = false;
  std::deque<Event> instant_;
  std::optional<Event> ahead_;
};

}  // namespace devsc::explore

// Dates and clock times as people write them in cells, and the epoch that turns a date into a time.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "runtime/data/decimal.h"

namespace devs {

// A date, and perhaps a time of day, as its own clock shows it.
struct Moment {
  Int seconds = 0;            // since that clock showed 1970-01-01T00:00:00
  std::string fraction;       // of a second, with its point; or empty
  std::optional<Int> offset;  // the seconds by which the clock is ahead of UTC
  bool has_time_of_day = false;

  bool is_midnight() const;
  // `+01:00`, `Z`, or nothing.
  std::string offset_text() const;
};

// What the times of a model count: ticks of 10^-decimals seconds, perhaps since a known moment.
struct TimeBase {
  TimeBase(Int decimals) : decimals(decimals) {}  // NOLINT(google-explicit-constructor)
  // `epoch` is null, empty, or text that read_epoch() has taken.
  TimeBase(Int decimals, const char* epoch);

  Int decimals;
  std::optional<Moment> epoch;
};

// These give nothing for text of another shape, and throw BadValue for a date or time that does not exist.

// `YYYY-MM-DD`, or a date and time as in RFC 3339, whose seconds and offset may be left out.
std::optional<Moment> read_moment(std::string_view text);
// `08:30` or `08:30:15.5` as a duration, whose hours may pass 23.
std::optional<Decimal> read_clock_time(std::string_view text, Int decimals);

// These throw BadValue.

// The value of `epoch` or --epoch.
Moment read_epoch(std::string_view text);
// `text` is how the moment was written.
Decimal ticks_since_epoch(const Moment& moment, std::string_view text, const TimeBase& base);
// Says why, if `text` is a date in another form, such as `03/04/2024`.
void refuse_other_dates(std::string_view text);

// What a bare number most likely is instead of seconds, if it would then be a date soon after the epoch; or null.
const char* date_in_disguise(std::string_view number, const TimeBase& base);

}  // namespace devs

#include "runtime/data/dates.h"

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>

#include "runtime/data/messages.h"

namespace devs {
namespace {

constexpr Int minute = 60, hour = 60 * minute, day = 24 * hour;
constexpr const char* right_form = "YYYY-MM-DD, or with a time of day as YYYY-MM-DD hh:mm:ss";

// Takes pieces from the front of a text. Once one is not there, the whole has failed.
class Scanner {
 public:
  explicit Scanner(std::string_view text) : rest_(text) {}

  bool at_end() const { return rest_.empty(); }
  bool matched() const { return !failed_ && at_end(); }

  // Whether one of `letters` came next.
  bool skip(std::string_view letters) {
    if (at_end() || letters.find(rest_[0]) == std::string_view::npos) return false;
    rest_.remove_prefix(1);
    return true;
  }
  void expect(std::string_view letters) { failed_ |= !skip(letters); }

  std::string_view digits(std::size_t fewest, std::size_t most) {
    const std::string_view taken = rest_.substr(0, std::min(rest_.find_first_not_of("0123456789"), most));
    failed_ |= taken.size() < fewest;
    rest_.remove_prefix(taken.size());
    return taken;
  }
  Int number(std::size_t fewest, std::size_t most) { return read_whole(digits(fewest, most)).value; }

 private:
  std::string_view rest_;
  bool failed_ = false;
};

struct ClockFace {
  Int hours = 0;
  Int minutes = 0;
  Int seconds = 0;
  std::string fraction;

  Int whole_seconds() const { return hours * hour + minutes * minute + seconds; }
};

ClockFace scan_clock(Scanner& scanner, std::size_t most_hour_digits) {
  ClockFace clock;
  clock.hours = scanner.number(1, most_hour_digits);
  scanner.expect(":");
  clock.minutes = scanner.number(2, 2);
  if (!scanner.skip(":")) return clock;
  clock.seconds = scanner.number(2, 2);
  if (scanner.skip(".")) clock.fraction = "." + std::string(scanner.digits(1, SIZE_MAX));
  return clock;
}

// `Z`, `+01:00`, or as databases write it, `+0100` or `+01`. Clears `exists` for one that no clock has.
Int scan_offset(Scanner& scanner, bool& exists) {
  scanner.skip(" ");
  if (scanner.skip("Zz")) return 0;
  const bool behind = scanner.skip("-");
  if (!behind) scanner.expect("+");
  const Int hours = scanner.number(2, 2);
  const Int minutes = scanner.skip(":") || !scanner.at_end() ? scanner.number(2, 2) : 0;
  exists &= hours < 24 && minutes < 60;
  return (behind ? -1 : 1) * (hours * hour + minutes * minute);
}

// `seconds`, plus one fraction of a second and less another.
Decimal to_ticks(Int seconds, const std::string& plus, const std::string& less, Int decimals) {
  const Decimal added = read_ticks("0" + plus, decimals);
  const Decimal taken = read_ticks("0" + less, decimals);
  const __int128 ticks = static_cast<__int128>(seconds) * ticks_per_second(decimals) + added.value - taken.value;
  if (ticks >= time_inf || ticks <= -time_inf) return {Fit::TooLarge, 0};
  return {added.fit == Fit::Exact && taken.fit == Fit::Exact ? Fit::Exact : Fit::Rounded, static_cast<Int>(ticks)};
}

}  // namespace

bool Moment::is_midnight() const { return seconds % day == 0 && fraction.find_first_not_of(".0") == std::string::npos; }

std::string Moment::offset_text() const {
  if (offset.value_or(0) == 0) return offset ? "Z" : "";
  const int minutes = std::abs(static_cast<int>(offset.value_or(0) / minute));
  char text[16];
  std::snprintf(text, sizeof text, "%c%02d:%02d", offset < 0 ? '-' : '+', minutes / 60, minutes % 60);
  return text;
}

TimeBase::TimeBase(Int decimals, const char* epoch)
    : decimals(decimals), epoch(epoch == nullptr ? std::nullopt : read_moment(epoch)) {}

std::optional<Moment> read_moment(std::string_view text) {
  Scanner scanner(text);
  const std::chrono::year year(static_cast<int>(scanner.number(4, 4)));
  scanner.expect("-");
  const std::chrono::month month(scanner.number(2, 2));
  scanner.expect("-");
  const std::chrono::year_month_day date(year, month, std::chrono::day(scanner.number(2, 2)));
  Moment moment;
  moment.has_time_of_day = scanner.skip("Tt ");
  const ClockFace clock = moment.has_time_of_day ? scan_clock(scanner, 2) : ClockFace();
  // A leap second counts as the first of the next minute.
  bool exists = date.ok() && clock.hours < 24 && clock.minutes < 60 && clock.seconds <= 60;
  if (moment.has_time_of_day && !scanner.at_end()) moment.offset = scan_offset(scanner, exists);
  if (!scanner.matched()) return std::nullopt;
  if (!exists)
    throw BadValue("there is no such " + std::string(date.ok() ? "time" : "date") + " as " + backticked(text));
  moment.seconds =
      std::chrono::sys_seconds(std::chrono::sys_days(date)).time_since_epoch().count() + clock.whole_seconds();
  moment.fraction = clock.fraction;
  return moment;
}

std::optional<Decimal> read_clock_time(std::string_view text, Int decimals) {
  // More hours than this would not fit in an Int as seconds.
  constexpr std::size_t most_hour_digits = 15;
  Scanner scanner(text);
  const bool negative = scanner.skip("-");
  const ClockFace clock = scan_clock(scanner, most_hour_digits);
  if (!scanner.matched()) return std::nullopt;
  if (clock.minutes >= 60 || clock.seconds >= 60)
    throw BadValue("the minutes and seconds of " + backticked(text) + " must be below 60");
  const Decimal ticks = to_ticks(clock.whole_seconds(), clock.fraction, "", decimals);
  return Decimal{ticks.fit, negative ? -ticks.value : ticks.value};
}

Moment read_epoch(std::string_view text) {
  if (const std::optional<Moment> moment = read_moment(text)) return *moment;
  refuse_other_dates(text);
  throw BadValue("expected a date such as 2024-03-01 or 2024-03-01T08:00:00+01:00, but found " + backticked(text));
}

Decimal ticks_since_epoch(const Moment& moment, std::string_view text, const TimeBase& base) {
  if (!base.epoch) {
    const std::string midnight =
        std::string(text.substr(0, sizeof "YYYY-MM-DD" - 1)) + "T00:00:00" + moment.offset_text();
    throw BadValue(backticked(text) +
                   " is a date, but nothing says which moment time 0 is; pass --epoch, or add this line to the model's "
                   "main file: epoch \"" +
                   midnight + "\";");
  }
  const Moment& epoch = *base.epoch;
  if (moment.has_time_of_day && moment.offset.has_value() != epoch.offset.has_value()) {
    throw BadValue(backticked(text) +
                   (moment.offset
                        ? " has an offset from UTC, but the epoch has none; end the epoch's time in one, such as " +
                              moment.offset_text()
                        : " has no offset from UTC, but the epoch has one; give both an offset, or neither"));
  }
  const Int ahead = moment.offset ? *moment.offset - epoch.offset.value_or(0) : 0;
  return to_ticks(moment.seconds - ahead - epoch.seconds, moment.fraction, epoch.fraction, base.decimals);
}

const char* date_in_disguise(std::string_view number, const TimeBase& base) {
  constexpr Int soon = 5 * 365 * day;
  constexpr Int spreadsheet_days_before_1970 = 25'569;
  const Int whole = read_whole(number.substr(0, number.find_first_of(".,"))).value;
  // Close to 1970, a Unix time is as good as the time since the epoch.
  if (!base.epoch || base.epoch->seconds < soon || whole < 0 || whole > INT64_MAX / day) return nullptr;
  const auto is_soon = [after = base.epoch->seconds - day](Int seconds) {
    return seconds >= after && seconds <= after + soon;
  };
  if (is_soon((whole - spreadsheet_days_before_1970) * day)) return "a spreadsheet's number for a date";
  return is_soon(whole) ? "a Unix time" : nullptr;
}

void refuse_other_dates(std::string_view text) {
  Scanner scanner(text.substr(0, text.find_first_of(" T+Z")));
  const bool year_first = scanner.digits(1, 4).size() == 4;
  for (int part = 0; part < 2; ++part) {
    scanner.expect("/.-");
    scanner.digits(1, 4);
  }
  if (!scanner.matched()) return;
  throw BadValue(backticked(text) +
                 (year_first ? " is no date that can be read"
                             : " is ambiguous, since either the day or the month may come first") +
                 "; write dates as " + right_form);
}

}  // namespace devs

#include <gtest/gtest.h>

#include "runtime/data/cell.h"
#include "runtime/data/messages.h"
#include "runtime/data/read_cell.h"
#include "runtime/data/value_text.h"
#include "tests/unit/sample_model.h"

#define EXPECT_HOLDS(text, part) EXPECT_PRED_FORMAT2(testing::IsSubstring, part, text)

namespace devs {
namespace {

// In seconds, followed by any warning; or why it is refused.
std::string time_of(std::string_view cell, const char* epoch, Int decimals = 9) try {
  CellReader reader({decimals, epoch});
  std::string text = time_text(reader.read_time(cell), decimals);
  for (const std::string& warning : reader.take_warnings()) text += " " + warning;
  return text;
} catch (const BadValue& error) {
  return std::string("refused: ") + error.what();
}

TEST(Dates, FollowTheCalendar) {
  EXPECT_EQ(time_of("2001-09-09 01:46:40", "1970-01-01"), "1000000000");
  EXPECT_EQ(time_of("2000-03-01", "2000-02-28"), "172800");
  EXPECT_EQ(time_of("2100-03-01", "2100-02-28"), "86400");
  EXPECT_EQ(time_of("1969-12-31T23:59:59.25", "1970-01-01"), "-0.75");
  EXPECT_EQ(time_of("2016-12-31T23:59:60", "2017-01-01"), "0");
  EXPECT_EQ(time_of("2024-03-01 8:30", "2024-03-01T08:29:59.5"), "0.5");
  EXPECT_EQ(time_of("2200-01-01t00:00:00.123456789", "1970-01-01"), "7258118400.123456789");
  EXPECT_EQ(time_of("9999-12-31", "0001-01-01", 0), "315537811200");
  EXPECT_HOLDS(time_of("2300-01-01", "1970-01-01"), "outside the range of time");
  EXPECT_HOLDS(time_of("1970-01-01 00:00:01.6", "1970-01-01", 0),
               "2 `1970-01-01 00:00:01.6` is no whole number of ticks");
}

TEST(Dates, HaveAnOffsetOnBothSidesOrOnNeither) {
  const char* epoch = "2024-03-31T00:00:00+01:00";
  for (const char* cell : {"2024-03-31T00:00Z", "2024-03-31 02:00:00+02:00", "2024-03-31 02:00:00 +0200",
                           "2024-03-31 02:00:00+02", "2024-03-30T18:30:00-05:30"}) {
    EXPECT_EQ(time_of(cell, epoch), "3600") << cell;
  }
  EXPECT_EQ(time_of("2024-04-01", epoch), "86400");
  EXPECT_HOLDS(time_of("2024-04-01 00:00", epoch), "has no offset from UTC, but the epoch has one");
  EXPECT_HOLDS(time_of("2024-04-01 00:00Z", "2024-03-31"), "has an offset from UTC, but the epoch has none");
}

TEST(Dates, AreNeverGuessed) {
  EXPECT_HOLDS(time_of("2022-06-14 09:00-03:30", nullptr), R"(epoch "2022-06-14T00:00:00-03:30";)");
  for (const char* cell : {"03/04/2024", "3.4.24 08:30", "03-04-2024"})
    EXPECT_HOLDS(time_of(cell, sample::epoch), "ambiguous");
  for (const char* cell :
       {"2025-02-29", "2024-13-01", "2024-04-00", "2024-04-01 24:00", "2024-04-01 08:60", "2024-04-01 08:00+25:00"}) {
    EXPECT_HOLDS(time_of(cell, sample::epoch), "there is no such");
  }
  for (const char* cell : {"2024/04/01", "2024-4-1", "2024-04-01T", "2024-04-01 08", "2024-04-01 08:30 PM",
                           "2024-04-01 08:30:00.", "2024-04-01+01:00"}) {
    EXPECT_HOLDS(time_of(cell, sample::epoch), "write dates as YYYY-MM-DD");
  }
}

TEST(ClockTimes, AreDurations) {
  EXPECT_EQ(time_of("8:30", nullptr), "30600");
  EXPECT_EQ(time_of("100:00:01.5", sample::epoch), "360001.5");
  EXPECT_EQ(time_of("-0:00:01.5", nullptr), "-1.5");
  EXPECT_HOLDS(time_of("08:30", "2024-03-01T06:00"), "30600 `08:30` is read as a duration");
  for (const char* cell : {"08:75", "08:30:60", "8:3", "12:30.5", "8:30 PM", ":30", "999999999999999:00"}) {
    EXPECT_HOLDS(time_of(cell, nullptr), "refused");
  }
}

TEST(Parse, ReadsACellOrNothing) {
  const auto parse = [](std::string_view text) {
    return read_cell(&sample::duration, text.data(), text.size(), 0, sample::epoch);
  };
  EXPECT_EQ(*parse("2024-02-29"), 86'400);
  EXPECT_EQ(*parse("2w"), 1'209'600);
  EXPECT_EQ(parse("soon"), nullptr);
}

}  // namespace
}  // namespace devs

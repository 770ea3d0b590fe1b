#include <gtest/gtest.h>

#include <deque>

#include "runtime/data/cell.h"
#include "runtime/data/decimal.h"
#include "runtime/data/load.h"
#include "runtime/data/messages.h"
#include "runtime/data/value_text.h"
#include "tests/unit/sample_model.h"

#define EXPECT_HOLDS(text, part) EXPECT_PRED_FORMAT2(testing::IsSubstring, part, text)

namespace devs {
namespace {

using namespace sample;
using namespace std::string_literals;

// The last cell as JSON, or why one is refused.
std::string cells(const TypeInfo& type, std::initializer_list<std::string_view> texts, char separator) try {
  CellReader reader(decimals);
  reader.begin_file(separator);
  std::vector<Word> words;
  for (const std::string_view cell : texts) {
    words.clear();
    reader.read(&type, cell, words);
  }
  EXPECT_EQ(skip_value(&type, words.data()), words.data() + words.size());
  return value_text(&type, words.data(), Style::Json, decimals);
} catch (const BadValue& error) {
  return "refused: "s + error.what();
}

std::string cell(const TypeInfo& type, std::string_view written) { return cells(type, {written}, ','); }

std::string loaded(const std::string& name, const TypeInfo& type, std::string_view contents) try {
  return value_text(&type, load_text(name, contents, &type, decimals).data(), Style::Json, decimals);
} catch (const InputError& error) {
  return error.what();
}

TEST(Decimal, TimesAreExactInEveryUnit) {
  EXPECT_EQ(exact_ticks("123456789.123456789", 9), 123456789123456789);
  EXPECT_EQ(exact_ticks("0.1min", 0), 6);
  EXPECT_EQ(exact_ticks("2.5E-1 h", 0), 900);
  EXPECT_EQ(exact_ticks("0.0003125d", 0), 27);
  EXPECT_EQ(exact_ticks("7fs", 15), 7);
  EXPECT_EQ(exact_ticks("-.5ms", 6), -500);
  EXPECT_EQ(exact_ticks("inf", 9), time_inf);
  EXPECT_EQ(exact_ticks("1." + std::string(200, '0'), 3), 1000);
  EXPECT_EQ(exact_ticks("0." + std::string(200, '0') + "1e201", 3), 1000);
  EXPECT_EQ(exact_ticks("1." + std::string(200, '0') + "1", 3), std::nullopt);
}

TEST(Decimal, RoundsHalvesAwayFromZero) {
  EXPECT_EQ(read_ticks("2.5", 0).value, 3);
  EXPECT_EQ(read_ticks("-2.5", 0).value, -3);
  EXPECT_EQ(read_ticks("2.4999999999999999999999", 0).value, 2);
  EXPECT_EQ(read_ticks("1e-99999999999999999999", 9).fit, Fit::Rounded);
}

TEST(Decimal, KnowsTheEndsOfItsRange) {
  EXPECT_EQ(exact_ticks("9223372036.854775806", 9), time_inf - 1);
  EXPECT_EQ(read_ticks("9223372036.854775807", 9).fit, Fit::TooLarge);
  EXPECT_EQ(read_ticks("1e99999999999999999999", 9).fit, Fit::TooLarge);
  EXPECT_EQ(read_whole("-9223372036854775808").value, INT64_MIN);
  EXPECT_EQ(read_whole("9223372036854775808").fit, Fit::TooLarge);
  for (const char* malformed : {"", ".", "-", "1e", "e5", "1 000", "1sec", "0x10", "+-1", "12:30", "-inf"}) {
    EXPECT_EQ(read_ticks(malformed, 9).fit, Fit::Malformed) << malformed;
  }
}

TEST(TimeOption, MustBeWholeTicksAndNotNegative) {
  EXPECT_EQ(parse_time_option("--until", "1.5min", 3), 90'000);
  for (const char* bad : {"1.5ms", "-1", "soon", ""}) EXPECT_THROW(parse_time_option("--until", bad, 3), InputError);
}

TEST(Cell, ReadsScalarsAsSpreadsheetsWriteThem) {
  EXPECT_EQ(cell(boolean, " TRUE "), "true");
  EXPECT_EQ(cell(integer, "1.2E+03"), "1200");
  EXPECT_EQ(cell(integer, "010"), "10");
  EXPECT_EQ(cell(real, "+5e-324"), "5e-324");
  EXPECT_EQ(cell(real, "-inf"), R"("-inf")");
  EXPECT_EQ(cell(phase, "busy"), R"("busy")");
  EXPECT_EQ(cell(text, "=1+1"), R"("=1+1")");
  EXPECT_EQ(cell(text, R"("a\n\u00e9 ")"), R"("a\né ")");
}

TEST(Cell, RefusesWhatItCannotReadExactly) {
  EXPECT_HOLDS(cell(integer, "1.5"), "expected a whole number, but found `1.5`");
  EXPECT_HOLDS(cell(real, ""), "found nothing");
  EXPECT_HOLDS(cell(real, "1,5"), "expected a number");
  EXPECT_HOLDS(cell(real, "1e999"), "outside the range");
  EXPECT_HOLDS(cell(phase, "\x1b[2J"), "one of idle, busy, but found `\\x1b[2J`");
  EXPECT_HOLDS(cell(text, "caf\xe9"), "not valid UTF-8");
}

TEST(Cell, TakesADecimalCommaButNoGuessAtThousands) {
  EXPECT_EQ(cells(real, {"1,5"}, ';'), "1.5");
  EXPECT_EQ(cells(real, {"1.125"}, ';'), "1.125");
  EXPECT_EQ(cells(duration, {"0.125", "1,5min"}, ';'), "90");
  EXPECT_HOLDS(cells(real, {"1,5", "1.200"}, ';'), "`1.200` may have a thousands separator");
  EXPECT_HOLDS(cells(real, {"1.200", "1,5"}, ';'), "`1.200` may have a thousands separator");
  EXPECT_HOLDS(cells(integer, {"1.000"}, ';'), "thousands separator");
  EXPECT_HOLDS(cells(integer, {"1,000"}, ';'), "thousands separator");
}

TEST(Json, OrdersFieldsAndFillsInDefaults) {
  EXPECT_EQ(cell(jobs, R"([{"due": [123456789.123456789, "2min", "inf"], "id": 9007199254740993}, {"size": -0}])"),
            R"([{"id":9007199254740993,"name":"","size":1,"due":[123456789.123456789,120,"inf"]},)"
            R"({"id":0,"name":"","size":-0,"due":[]}])");
}

TEST(Json, NamesThePlaceOfAFault) {
  EXPECT_HOLDS(cell(jobs, R"([{}, {"due": [1, null]}])"), "at `[1].due[1]`: expected `time`, but found null");
  EXPECT_HOLDS(cell(job, R"({"sise": 1})"), "no field `sise`; it has id, name, size, due");
  EXPECT_HOLDS(cell(job, R"({"id": 1, "id": 2})"), "at `id`: this field is given twice");
  EXPECT_HOLDS(cell(job, R"({"id": 1} x)"), "not valid JSON");
  EXPECT_HOLDS(cell(job, "{}\0x"s), "NUL");
  EXPECT_HOLDS(loaded("a.json", jobs, "[\n{},\n{\"id\": 1.5\n}]"), "a.json:3: error: at `[1].id`");
}

TEST(Json, AMapIsPairsWithoutNanKeys) {
  EXPECT_EQ(cell(phase_by_size, R"([[2, "idle"], ["inf", "busy"]])"), R"([[2,"idle"],["inf","busy"]])");
  for (const char* bad : {"[[1]]", R"([[1, "idle", 2]])", "[1]"}) EXPECT_HOLDS(cell(phase_by_size, bad), "a pair");
  EXPECT_HOLDS(cell(phase_by_size, R"({"1": "idle"})"), "[key, value] pairs");
  EXPECT_HOLDS(cell(phase_by_size, R"([["nan", "idle"]])"), "NaN cannot be a map's key");
  EXPECT_HOLDS(cell(flag_by_job, R"([[{"size": "nan"}, true]])"), "NaN cannot be a map's key");
}

TEST(Json, NestsNoDeeperThanItsTypeOrTheLimit) {
  const std::string deep(1'000'000, '[');
  EXPECT_HOLDS(cell(grid, deep), "expected `real`, but found an array");
  std::deque<TypeInfo> lists = {integer};
  while (lists.size() < 2'000) lists.push_back(container("list", nullptr, lists.back()));
  EXPECT_HOLDS(cell(lists.back(), deep), "limit of 1000");
}

TEST(Load, FindsColumnsByNameBelowATitle) {
  EXPECT_EQ(loaded("a.CSV", jobs, "\xEF\xBB\xBFName;Plan\r\n\r\nSIZE;Name;id\r\n2,5;\"a;b\";7\r\n;;\r\n"),
            R"([{"id":7,"name":"a;b","size":2.5,"due":[]}])");
  EXPECT_HOLDS(loaded("a.csv", jobs, "id,size\n1,2\n,3\n"), "a.csv:3: error: column `id`");
  EXPECT_HOLDS(loaded("a.csv", jobs, "1,2\n"), "no header that names the fields of `Job`");
  EXPECT_HOLDS(loaded("a.csv", jobs, ""), "no header");
}

TEST(Load, WarnsOfALikelyMisspelledColumn) {
  testing::internal::CaptureStderr();
  EXPECT_EQ(loaded("a.csv", jobs, "id,name,sise,due\n1,a,2,[]"), R"([{"id":1,"name":"a","size":1,"due":[]}])");
  EXPECT_HOLDS(testing::internal::GetCapturedStderr(),
               "a.csv:1: warning: the column `sise` is ignored, and the field `size`");
}

TEST(Load, WarnsOfAPointThatMayGroupThousands) {
  testing::internal::CaptureStderr();
  EXPECT_EQ(loaded("a.csv", grid, "1;2\n1.200;3\n"), "[[1,2],[1.2,3]]");
  EXPECT_HOLDS(testing::internal::GetCapturedStderr(), "a.csv:2: warning: the point in `1.200` is read as a decimal");
}

TEST(Load, ReadsAGridWithAnySeparator) {
  for (const char* contents : {"1.5,2\n3\n", "1,5;2\n3;\n", "\n1.5\t2\r3"}) {
    EXPECT_EQ(loaded("a.csv", grid, contents), "[[1.5,2],[3]]") << contents;
  }
  EXPECT_HOLDS(loaded("a.csv", grid, "x,y\n1,2\n"), "has no header");
  EXPECT_HOLDS(loaded("a.csv", grid, "1,,2\n"), "a.csv:1: error: column 2");
}

TEST(Load, RefusesOtherFilesAndTypes) {
  EXPECT_HOLDS(loaded("a.txt", grid, "1"), ".csv or .json");
  EXPECT_HOLDS(loaded("a.csv", reals, "1"), "a list of structs or a list of lists");
  EXPECT_HOLDS(loaded("a.json", reals, ""), "not valid JSON");
}

}  // namespace
}  // namespace devs

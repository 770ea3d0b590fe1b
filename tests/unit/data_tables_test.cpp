#include <gtest/gtest.h>

#include <algorithm>

#include "runtime/data/cell.h"
#include "runtime/data/input_error.h"
#include "runtime/data/load.h"
#include "runtime/data/value_text.h"
#include "tests/unit/sample_model.h"

#define EXPECT_HOLDS(text, part) EXPECT_PRED_FORMAT2(testing::IsSubstring, part, text)

namespace devs {
namespace {

using namespace sample;

// The warnings and then the value as JSON, or the error.
std::string loaded(const std::string& name, const TypeInfo& type, std::string_view contents,
                   const ColumnOptions& options = {}) {
  testing::internal::CaptureStderr();
  std::string result;
  try {
    const std::vector<Word> words = load_text(name, contents, &type, {decimals, epoch}, options);
    EXPECT_EQ(skip_value(&type, words.data()), words.data() + words.size());
    result = value_text(&type, words.data(), Style::Json, decimals);
  } catch (const InputError& error) {
    result = error.what();
  }
  return testing::internal::GetCapturedStderr() + result;
}

std::string table(std::string_view contents, const ColumnOptions& options = {}) {
  return loaded("a.csv", visits, contents, options);
}

std::string arrival(const std::string& seconds) {
  return R"([{"arrival_time":)" + seconds + R"(,"left":null,"note":null,"work":null,"work_id":0}])";
}

TEST(Tables, WarnOfAFooterThatFitsTheColumns) {
  const std::string rows = "note,left,work_id\nfirst,1,2\n";
  const char* warning = "a.csv:3: warning: this last row looks like a total or a note";
  for (const char* footer : {"Total,1,2\n", " GRAND TOTAL: ,1,2\n,,\n", "Source: the desk\n", "```\n"})
    EXPECT_HOLDS(table(rows + footer), warning) << footer;
  for (const char* data : {"total loss,1,2\n", "Total,1,2\nlast,1,2\n", "last,,\n"})
    EXPECT_PRED_FORMAT2(testing::IsNotSubstring, "last row", table(rows + data)) << data;
}

TEST(Headers, FitLoosely) {
  for (const char* header : {"Arrival Time", " arrival - time ($)", "ARRIVAL:time", "#arrival.time"}) {
    EXPECT_EQ(table(std::string(header) + "\n7\n"), arrival("7")) << header;
  }
  EXPECT_EQ(table("Arrival time:\narrival_time\n7\n"), arrival("7"));
  EXPECT_EQ(table("Arrival Time;\n7,5;\n"), arrival("7.5"));
  EXPECT_HOLDS(table("Arrival Time,ARRIVAL_TIME\n1,2\n"), arrival("2"));
}

TEST(Headers, ThatFitEquallyFillNothing) {
  const std::string both = "the columns `Arrival Time` and `arrival-time` both fit the field `arrival_time`";
  EXPECT_HOLDS(table("Arrival Time,arrival-time\n1,2\n"), "a.csv:1: error: " + both);
  EXPECT_HOLDS(table("Arrival Time,arrival-time,left\n1,2,\n"), "a.csv:1: warning: " + both);
  EXPECT_HOLDS(table("Arrival Time,arrival-time,left\n1,2,\n"), arrival("0"));
  EXPECT_HOLDS(table("left,left\n1,2\n"), "error: two columns are named `left`");
}

TEST(Headers, AreMissedWithTheNearestOne) {
  EXPECT_HOLDS(table("ward,arival,left,bed\n1,2,3,4\n"),
               "a.csv:1: warning: the field `arrival_time` has no column and declares no default, so it is blank in "
               "every row; the nearest header is `arival`");
  EXPECT_HOLDS(table("left\n1\n"), "so it is blank in every row\n");
}

TEST(Headers, WithDotsFillAFieldOfAFieldAndNothingElse) {
  EXPECT_EQ(table("arrival_time,Work.ID,work.name,work.size\n1,7,a,\n2,,,\n"),
            R"([{"arrival_time":1,"left":null,"note":null,"work":{"id":7,"name":"a","size":1,"due":[]},"work_id":0},)"
            R"({"arrival_time":2,"left":null,"note":null,"work":null,"work_id":0}])");
  EXPECT_HOLDS(table("arrival_time,work.id\n1,7\n"), "the field `work.name` has no column");
  EXPECT_HOLDS(table("arrival_time,work.id\n1,x\n"), "a.csv:2: error: column `work.id`: expected a whole number");
}

TEST(Headers, MayBeNamedOutright) {
  EXPECT_EQ(table("Log\nSTAMP\n2024-02-29\n", {{{"arrival_time", "stamp"}}, {}}), arrival("86400"));
  EXPECT_HOLDS(table("arrival_time,No\n1,7\n", {{{"work.id", "No"}}, {}}), R"("work":{"id":7,)");
  EXPECT_HOLDS(table("left,stamp\n1,2\n", {{{"arrival_time", "stemp"}}, {}}),
               "no column `stemp` for the field `arrival_time`; the nearest is `stamp`");
  EXPECT_HOLDS(table("left\n1\n", {{{"lift", "left"}}, {}}), "`columns`: `Visit` has no field `lift`");
  EXPECT_HOLDS(loaded("a.json", visits, "[]", {{{"left", "a"}}, {}}), "are for a .csv file");
}

TEST(Units, CountOnlyBareNumbers) {
  const ColumnOptions minutes{{{"arrival_time", "wait (min)"}}, {{"arrival_time", 60'000'000'000}}};
  EXPECT_EQ(table("wait (min)\n1.5\n", minutes), arrival("90"));
  EXPECT_EQ(table("wait (min)\n2s\n", minutes), arrival("2"));
  EXPECT_EQ(table("wait (min)\n00:02\n", minutes), arrival("120"));
  EXPECT_EQ(table("arrival_time\n123456789.000000000000000000000000\n", {{}, {{"arrival_time", 1'234'567'891}}}),
            arrival("152415787.625361999"));
  EXPECT_HOLDS(table("wait (min)\n1.5\n", {minutes.headers, {}}),
               "a.csv:2: warning: the header `wait (min)` ends in a unit");
  EXPECT_EQ(table("wait (min)\n2min\n", {minutes.headers, {}}), arrival("120"));
  EXPECT_HOLDS(table("left\n1\n", {{}, {{"note", 1}}}), "the field `note` is no time");
  EXPECT_HOLDS(table("left\n1\n", {{}, {{"left", 0}}}), "must be finite and above 0");
}

TEST(Units, AreDoubtedWhereANumberLooksLikeADate) {
  EXPECT_HOLDS(table("arrival_time\n45352.5\n"),
               "a.csv:2: warning: column `arrival_time`: `45352.5` counts seconds since the epoch, but looks like a "
               "spreadsheet's");
  EXPECT_HOLDS(table("arrival_time\n1709281815\n"), "looks like a Unix time");
  EXPECT_EQ(table("arrival_time\n45352\n", {{}, {{"arrival_time", 1'000'000'000}}}), arrival("45352"));
  EXPECT_EQ(table("arrival_time\n86400\n"), arrival("86400"));
}

TEST(EmptyCells, GiveNoneOrADeclaredDefault) {
  EXPECT_EQ(table("arrival_time,left,note,work,work_id\n7, ,,,\n"), arrival("7"));
  EXPECT_HOLDS(table("arrival_time,note\n7,\"\"\"\"\"\"\n"), R"("note":"")");
  EXPECT_EQ(loaded("a.csv", jobs, "id,name,size,due\n1,,,\n"), R"([{"id":1,"name":"","size":1,"due":[]}])");
  EXPECT_HOLDS(table("arrival_time,left\n,7\n"), "column `arrival_time`: expected a time");
  const TypeInfo row = container("list<int?>", nullptr, optional<integer>);
  EXPECT_EQ(loaded("a.csv", container("", nullptr, row), "1,,3\n,2,\n"), "[[1,null,3],[null,2,null]]");
}

TEST(Variants, AreANameOrAnObjectOfOneMember) {
  EXPECT_EQ(
      loaded("a.json", calls,
             R"([null, "ping", {"ping": {}}, {"ask": {"wait": "1min"}}, {"give": {"job": {"id": 2}}}])"),
      R"([null,"ping","ping",{"ask":{"round":0,"wait":60}},{"give":{"job":{"id":2,"name":"","size":1,"due":[]}}}])");
  EXPECT_HOLDS(loaded("a.json", calls, R"(["ask"])"),
               R"(`ask` has data, so write it as JSON: {"ask": {"round": ...}})");
  EXPECT_HOLDS(loaded("a.json", calls, R"([{"shout": {}}])"), "one of ask, give, ping, but found `shout`");
  EXPECT_HOLDS(loaded("a.json", calls, R"([{"ask": {"round": null}}])"), "at `[0].ask.round`: expected `int`");
  for (const char* bad : {"[{}]", R"([{"ping": {}, "ask": {}}])"})
    EXPECT_HOLDS(loaded("a.json", calls, bad), "of one member");
}

TEST(Variants, LeaveTheirOtherMembersZero) {
  std::vector<Word> words;
  CellReader(decimals).read(&call, "ping", words);
  EXPECT_EQ(words, (std::vector<Word>{2, 0, 0, 0, 0, 0, 0, 0}));
}

TEST(JsonFiles, MayHaveMembersWithNoField) {
  EXPECT_EQ(loaded("a.json", job,
                   R"({"x": {"id": [1, {"y": null}]}, "id": 2, "name": "a", "z": true, "size": 3, "due": []})"),
            R"({"id":2,"name":"a","size":3,"due":[]})");
  const std::string doubted = loaded("a.json", jobs,
                                     "[\n"
                                     R"({"id": 1, "name": "", "sise": 3, "due": []},)"
                                     "\n"
                                     R"({"id": 1, "name": "", "sise": 3, "due": []}])");
  EXPECT_HOLDS(doubted, "a.json:2: warning: the member `sise` is ignored, and the field `size` has no value");
  EXPECT_EQ(std::ranges::count(doubted, '\n'), 1);
}

TEST(TextFiles, AreOneString) {
  EXPECT_EQ(loaded("a.txt", text,
                   "\xEF\xBB\xBF"
                   "2 3\r\n\"x\""),
            R"("2 3\r\n\"x\"")");
  EXPECT_HOLDS(loaded("roads", text, "a\ncaf\xe9"), "roads:2: error: this is not UTF-8");
}

}  // namespace
}  // namespace devs

#include <fcntl.h>
#include <sys/stat.h>

#include <csignal>

#include "runtime/data/limits.h"
#include "runtime/data/segment_reader.h"
#include "runtime/data/segment_writer.h"
#include "runtime/data/signals.h"
#include "tests/unit/sample_model.h"
#include "tests/unit/scratch_folder.h"

#define EXPECT_HOLDS(text, part) EXPECT_PRED_FORMAT2(testing::IsSubstring, part, text)

namespace devs {
namespace {

namespace fs = std::filesystem;

const std::string header = "time,port,value\n";

class Segments : public ScratchFolder {
 protected:
  // The rows as the writer writes them, without the header, or the error.
  std::string rewritten(const std::vector<std::string>& texts, Time until = time_inf) try {
    std::vector<std::string> paths;
    paths.reserve(texts.size());
    for (const std::string& text : texts) paths.push_back(save(std::to_string(paths.size()) + ".csv", text));
    SegmentReader reader(paths, sample::model, OutputRows::Allowed, until);
    OutputFile file(path("out.csv"));
    SegmentWriter writer(file, sample::model);
    for (SegmentRow row; reader.next(row);) {
      if (row.kind == EventKind::Null) writer.null_event(row.time);
      if (row.kind == EventKind::Input) writer.input(row.time, row.message);
      if (row.kind == EventKind::Output) writer.output(row.time, row.message);
    }
    file.commit();
    return contents("out.csv").substr(header.size());
  } catch (const InputError& error) {
    return error.what();
  }
};

TEST_F(Segments, ReadBackAsTheyAreWritten) {
  const std::string rows = R"(0,reset,
0.5,order,"{""id"":1,""name"":""a,b"",""size"":2.5,""due"":[1]}"
2,lane[2],-7
2,say,"two
lines"
2,say,"""=1+1"""
2,say,"a;=1+1"
3,done,busy
10,,
)";
  EXPECT_EQ(rewritten({header + rows}), rows);
}

TEST_F(Segments, AreReadAsPeopleSaveThem) {
  for (const char* text : {
           "\xEF\xBB\xBFtime,port,value\r\n1.5,level,2.5\r\n90,reset,\r\n",
           "time,port,value\r1.5,level,2.5\r90,reset",
           "Orders; 12\" pipes, all\n\nsep=;\nValue;Note;PORT;Time\n2,5;a,b;level;1,5\n;;;\n;;reset;1,5min\n",
           "time\tport\tvalue\n1500 ms\tlevel\t25e-1\n9E1\treset\t\n",
           " time , port , value \n \n \"1.5\" , level , \" 2.5\" \n90,reset,,\n",
           "\"a\r\nlong\r\nnote\",time,port,value\r\n,1.5,level,2.5\r\n,90,reset,\r\n",
           "time,port,\"a\nnote\",value\n1.5,level,,2.5\n90,reset,,\n",
       }) {
    EXPECT_EQ(rewritten({text}), "1.5,level,2.5\n90,reset,\n") << text;
  }
  EXPECT_EQ(rewritten({"", "\n,,\n", header, "port,time\nreset,1\n"}), "1,reset,\n");
}

TEST_F(Segments, HoldOptionalsAndVariants) {
  const std::string rows = R"(1,limit,
1,limit,3
2,hear,ping
2,hear,"{""ask"":{""round"":1,""wait"":null}}"
)";
  EXPECT_EQ(rewritten({header + rows}), rows);
}

TEST_F(Segments, TakeDatesAndDottedHeaders) {
  testing::internal::CaptureStderr();
  EXPECT_EQ(rewritten({"time,port,value,value.name,Value.ID,value.sise\n08:00,level,2,,,\n2024-02-29,order,,a,7,2\n"}),
            "28800,level,2\n"
            R"(86400,order,"{""id"":7,""name"":""a"",""size"":1,""due"":[]}")"
            "\n");
  EXPECT_HOLDS(testing::internal::GetCapturedStderr(), "0.csv:1: warning: the column `value.sise` is ignored");
  EXPECT_HOLDS(rewritten({"time,port,value.id\n1,,7\n"}), "the value `7` has no port");
  EXPECT_HOLDS(rewritten({"time,port\n2024-02-27,reset\n"}), "before the epoch");
}

TEST_F(Segments, CountEveryKindOfLineEndInsideACell) {
  EXPECT_HOLDS(rewritten({header + "1,say,\"a\rb\r\nc\nd\"\n2,levl,1\n"}), "0.csv:6: error");
}

TEST_F(Segments, AreRefusedWithTheLineAndTheCause) {
  const std::pair<const char*, const char*> faults[] = {
      {"1,level,2,5", "4 cells, but the header has 3"},
      {"1,levl,2", "no port `levl`"},
      {"1,lane,2", "needs an index below 3"},
      {"1,lane[3],2", "needs an index below 3"},
      {"1,lane[,2", "needs an index below 3"},
      {"1,level[0],2", "takes no index"},
      {"1,reset,2", "a signal has no value"},
      {"1,,2", "has no port"},
      {",reset,", "found nothing"},
      {"-1,reset,", "not negative"},
      {"inf,reset,", "must be finite"},
      {"0.5,reset,", "goes back from 1s to 0.5s"},
      {"1,say,a\"b", "out of place"},
      {"1,say,\"open\n2,reset,", "no closing"},
  };
  for (const auto& [row, cause] : faults) {
    const std::string error =
        rewritten({"title\r\n\r\ntime,port,value\r\n1,say,\"a\r\nb\"\r\n\r\n" + std::string(row)});
    EXPECT_HOLDS(error, "0.csv:7: error: ");
    EXPECT_HOLDS(error, cause);
  }
  EXPECT_HOLDS(rewritten({"1,reset,\n"}), "0.csv:1: error: found no header");
  EXPECT_HOLDS(rewritten({"time,port,Value,VALUE\n"}), "two columns are named `value`");
  EXPECT_HOLDS(rewritten({"time,port\n1,say\n"}), "no `value` column");
  EXPECT_HOLDS(rewritten({std::string("\xFF\xFEt\0i\0m\0e\0", 10)}), "not UTF-8");
  EXPECT_HOLDS(rewritten({header + "2,,", header + "1,,"}), "1.csv:2: error: time goes back");
}

TEST_F(Segments, EndAtTheFirstRowAfterUntil) {
  EXPECT_EQ(rewritten({header + "1,reset,\n2,unknown,\n\"\n"}, 1'000'000'000), "1,reset,\n");
}

TEST_F(Segments, WarnOnceOfRounding) {
  testing::internal::CaptureStderr();
  EXPECT_EQ(rewritten({header + "0.1,,\n0.30000000000000004,,\n0.7999999999999999,,"}), "0.1,,\n0.3,,\n0.8,,\n");
  const std::string warnings = testing::internal::GetCapturedStderr();
  EXPECT_HOLDS(warnings, "0.csv:3: warning: `0.30000000000000004` is no whole number of ticks");
  EXPECT_EQ(std::ranges::count(warnings, '\n'), 1);
}

TEST_F(Segments, KeepRowsAndLinesAcrossBuffers) {
  std::string saved = header;
  std::string clean;
  for (int row = 0; row < 30'000; ++row) {
    saved += std::to_string(row) + ",say,\"a\nb\"\r\n";
    clean += std::to_string(row) + ",say,\"a\nb\"\n";
  }
  EXPECT_TRUE(rewritten({saved}) == clean);
  EXPECT_HOLDS(rewritten({saved + "x,,"}), "0.csv:60002: error");
}

TEST_F(Segments, HaveALimitOnTheLengthOfARow) {
  const std::string fits = "1,say," + std::string(limits::row_bytes - 100, 'a') + "\n";
  EXPECT_TRUE(rewritten({header + fits}) == fits);
  for (const char filler : {'a', ','}) {
    const std::string too_long(limits::row_bytes + 1, filler);
    EXPECT_HOLDS(rewritten({header + too_long}), "0.csv:2: error: this row is longer than the limit of 16 MiB");
    EXPECT_HOLDS(rewritten({too_long}), "limit of 16 MiB");
  }
}

class Files : public ScratchFolder {
 protected:
  void write(const std::string& name, const std::string& text) const {
    OutputFile file(path(name));
    file.write(text);
    file.commit();
  }
};

TEST_F(Files, StayAsTheyWereUntilTheCommit) {
  save("a", "old");
  {
    OutputFile file(path("a"));
    file.write(std::string(1 << 20, 'x'));
    file.flush();
  }
  EXPECT_EQ(contents("a"), "old");
  write("a", "new");
  EXPECT_EQ(contents("a"), "new");
  EXPECT_EQ(count_files(), 1);
}

TEST_F(Files, KeepTheirLinksAndPermissions) {
  fs::create_symlink("target", path("link"));
  write("link", "first");
  fs::permissions(path("target"), fs::perms::owner_read | fs::perms::owner_write);
  write("link", "second");
  EXPECT_TRUE(fs::is_symlink(path("link")));
  EXPECT_EQ(contents("target"), "second");
  EXPECT_EQ(fs::status(path("target")).permissions(), fs::perms::owner_read | fs::perms::owner_write);
}

TEST_F(Files, MayBeMadeByAnotherProgramEvenForAPipe) {
  ASSERT_EQ(mkfifo(path("pipe").c_str(), 0600), 0);
  const int reader = open(path("pipe").c_str(), O_RDONLY | O_NONBLOCK);
  for (const char* name : {"plain", "pipe"}) {
    OutputFile file(path(name));
    fs::rename(save("linked", "code"), file.temporary_path());
    file.commit();
  }
  char piped[8] = {};
  EXPECT_EQ(read(reader, piped, sizeof piped), 4);
  close(reader);
  EXPECT_STREQ(piped, "code");
  EXPECT_EQ(contents("plain"), "code");
  EXPECT_TRUE(fs::is_fifo(path("pipe")));
}

TEST_F(Files, ThatCannotBeUsedAreErrors) {
  fs::create_symlink("loop", path("loop"));
  for (const char* name : {"", "missing/a", "missing/", "loop"}) EXPECT_THROW(write(name, "x"), InputError) << name;
  EXPECT_THROW(contents(""), InputError);
  EXPECT_THROW(read_file("/dev/zero", limits::mebibyte), InputError);
  OutputFile full("/dev/full");
  full.write("x");
  EXPECT_THROW(full.commit(), InputError);
}

TEST_F(Files, LeaveNoTemporaryAfterCtrlC) {
  const auto interrupt_while_writing = [&] {
    handle_signals();
    const OutputFile file(path("a"));
    std::raise(SIGINT);
  };
  EXPECT_EXIT(interrupt_while_writing(), testing::ExitedWithCode(130), "");
  EXPECT_EQ(count_files(), 0);
}

TEST_F(Files, AreTheSameUnderAnyName) {
  const NamedPath input = {"--input", save("in", "")};
  fs::create_symlink("in", path("soft"));
  fs::create_hard_link(path("in"), path("hard"));
  for (const char* name : {"./in", "soft", "hard"}) {
    EXPECT_THROW(check_distinct({{"--output", path(name)}}, {input}), InputError) << name;
  }
  EXPECT_THROW(check_distinct({{"--output", path("new")}, {"--report", path("./new")}}, {}), InputError);
  EXPECT_NO_THROW(
      check_distinct({{"--output", "/dev/null"}, {"--report", "/dev/null"}, {"--trace", path("new")}}, {input}));
}

}  // namespace
}  // namespace devs

#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <sstream>

#include "program.h"

namespace heddle::testing {
namespace {

using ::testing::Not;

const std::vector<std::string> kNames{"ns::f<T>",  "operator\"\"_x", "a:b/c",
                                      "</script>", "größe",          "m<K,V>::at"};

class Formats : public ProgramTest {
 protected:
  Formats() {
    std::map<std::string, std::string> files{
        {"p.csv", "object,event\n"},
        {"p.tsv", "\xEF\xBB\xBFOur export\r\n\r\nWhen\tEvent\tObject\r\n"},
        {"excel.csv", "sep=;\r\n\"object\";\"event\";\r\n;;\r\n"},
        {"p.dat", "60 6\n"}};
    for (int object = 0; object < 60; ++object) {
      std::vector<std::string> trace{kNames[0]};
      for (int bits = object + 1; bits > 1; bits /= 2)
        trace.insert(trace.end(), {kNames[1 + bits % 2], kNames[3 + bits % 2]});
      trace.push_back(kNames[5]);
      files["p.traces"] += fmt::format("{}\n", fmt::join(trace, " "));
      files["texada.txt"] += fmt::format("{}\r\n--\r\n", fmt::join(trace, "\r\n"));
      files["p.dat"] += fmt::format("1 {} {}\n", trace.size(), fmt::join(trace, " "));
      for (const std::string& event : trace) {
        const std::string quoted = '"' + absl::StrReplaceAll(event, {{"\"", "\"\""}}) + '"';
        files["p.csv"] += fmt::format("{},{}\n", object, quoted);
        files["excel.csv"] += fmt::format("{};{};\r\n", object, quoted);
        files["p.tsv"] += fmt::format("9:00\t{}\t{}\r\n", event, object);
        files["p.jsonl"] +=
            nlohmann::json{{"object", object}, {"event", event}, {"in", {{"id", object}}}}.dump() +
            '\n';
        files["p.log"] += fmt::format("INFO [{}] {}\nDEBUG noise\n", object, event);
      }
    }
    for (const auto& [name, text] : files) write(name, text);
    output_of(kMine + "p.traces -o p.json");
  }

  std::string dom_of(const std::string& page) const {
    return output_of(
        "chromium --headless --no-sandbox --disable-gpu --user-data-dir=profile --dump-dom " +
        page);
  }

  const std::string kMine = "heddle mine --no-transformer --protocol p ";
};

TEST_F(Formats, EachGivesTheSameModel) {
  output_of(
      "mkdir -p folder/inner; head -20 p.traces >folder/a.traces; tail -40 p.traces | gzip "
      ">folder/inner/b.txt.gz; echo no >folder/README.md");
  for (const char* input :
       {"p.csv", "excel.csv", "p.tsv", "p.jsonl", "p.dat", "texada.txt", "folder", "- <p.tsv",
        "- <p.jsonl", "<(gzip <p.dat)", "p.jsonl --object-column in.id",
        "p.log --regex 'INFO .(?<object>\\d+). (?<TYPE>)'"}) {
    output_of(kMine + input + " -o other.json");
    EXPECT_EQ(read("other.json"), read("p.json")) << input;
  }
}

TEST_F(Formats, NamesPassWholeThroughEveryOutput) {
  output_of(
      "heddle export p.json -o o.spec -o o.fsm -o o.dot -o o.svg -o o.mmd -o o.pml -o o.html -o "
      "o.h; "
      "for m in o.spec o.fsm o.dot; do heddle diff p.json $m; done; heddle rules p.traces >r.spec; "
      "heddle check r.spec p.csv");
  write("decode.py",
        "import html, re, sys\nprint(html.unescape(re.sub(r'(?<!&)#(\\d+;)', r'&#\\1', "
        "sys.stdin.read())))");
  const std::string names = output_of(
      "printf '#include <stdio.h>\\n#define HEDDLE_NAMES\\n#include \"o.h\"\\n"
      "int main(void) { for (int i = 0; i < p_EVENTS; ++i) puts(p_names[i]); }' | cc -xc - && "
      "./a.out");
  for (const std::string& text :
       {output_of("python3 decode.py <o.svg"), output_of("python3 decode.py <o.mmd"),
        output_of("python3 decode.py <o.html"), read("o.pml"), names}) {
    for (const std::string& name : kNames) EXPECT_THAT(text, HasSubstr(name));
  }
}

TEST_F(Formats, BadRowsNameTheirLine) {
  for (const auto& [name, text, cause] :
       {std::tuple{"a.csv", "id,what\n1,open\n",
                   "a.csv:1: error: no header has the columns object and event"},
        {"a.csv", "object,event\n1,open\n1,\"close\n2,open\n",
         "a.csv:3: error: a quote opens here"},
        {"a.csv", "object,event\n1,f(a,b)\n", "a.csv:2: error: this row has 3 cells"},
        {"a.csv", "object,event,time_ms\n1,a,5\n1,b,4\n",
         "a.csv:3: error: this object's time goes back"},
        {"a.jsonl", "{\"object\": 1, \"event\": \"a\"}\n{\"object\": 1, \"ev",
         "a.jsonl:2: error: expected one JSON object"},
        {"a.dat", "3 2\n1 1 a\n1 2 b\n", "a.dat:3: error: expected a label, a length"},
        {"a.dat", "1 2\n1 2 b\n", "a.dat:2: error: expected a label, a length"},
        {"a.dat", "3 2\n1 1 a\n", "a.dat:2: error: the file ends after 1 of 3"}}) {
    write(name, text);
    const Outcome outcome = run(kMine + name + " -o bad.json");
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr(cause));
    EXPECT_FALSE(has("bad.json"));
  }
  write("late.csv", "object,event\n1,ns::f<T>\n2,ns::f<T>\n1,größe\n");
  run("heddle check p.json late.csv --findings found");
  EXPECT_THAT(findings("found"), ::testing::Contains("violation größe late.csv:4 x1"));
}

TEST_F(Formats, InputPastALimitIsRefusedUnderAMemoryCap) {
  write("any.spec", "s -> s on a\n");
  std::istringstream cases(
      output_of("grep -v '^#' " HEDDLE_SOURCE_DIR "/tests/e2e/past_limits.txt"));
  for (std::string cause, command; std::getline(std::getline(cases, cause, '|'), command);) {
    const Outcome outcome = run(fmt::format("ulimit -v 1000000; set +o pipefail; {}", command));
    EXPECT_EQ(outcome.status, 2) << command;
    EXPECT_THAT(outcome.err, HasSubstr(cause)) << command;
  }
  write("any.spec", "s -> s on aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa\n");
  EXPECT_THAT(run("yes aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa | head -3000000 | tr '\\n' ' ' | heddle "
                  "check any.spec -")
                  .err,
              HasSubstr("1 trace: no findings"));
}

TEST_F(Formats, OthersGraphsAreRead) {
  write("want.spec", "end c\na -> b on open\nb -> b on read write\nb -> c on close\n");
  write("usual.dot", "digraph { c [shape=doublecircle]; __start0 -> a -> b [label=\"\"]; }");
  EXPECT_THAT(run("heddle diff want.spec usual.dot").err,
              HasSubstr("the edge a -> b has no label"));
  write("usual.dot",
        "digraph { c [shape=doublecircle]; __start0 -> a; a -> b [label=open]; b -> b "
        "[label=\"read, write\"]; b -> c [label=\"close\\n#12\"] }");
  write("synoptic.dot",
        "digraph { 0 [label=INITIAL]; 1 [label=TERMINAL]; 0 -> open; {open read write} -> {read "
        "write close} [label=\"P: 0.3\"]; close -> 1 }");
  EXPECT_EQ(run("heddle diff want.spec usual.dot && heddle diff want.spec synoptic.dot").status, 0);
  write("broken.dot", "digraph {\n a -> ;\n}");
  EXPECT_THAT(run("heddle diff want.spec broken.dot").err, HasSubstr("broken.dot:2: error"));
}

TEST_F(Formats, TheReportLightsAFindingsPathInABrowserAndRunsNoneOfTheUsersText) {
  output_of("cp " HEDDLE_SOURCE_DIR
            "/examples/queue/* .; sed -i 's|queue_seal(digits);|& queue_push(digits, 1); // "
            "</script><script>document.title=1</script>|' app.c; "
            "clang-19 $(heddle flags --api api.toml) app.c queue.c -o app");
  write("queue.spec",
        "new -> filling on queue_new\nfilling -> filling on queue_push queue_pop "
        "queue_empty\nfilling -> sealed on queue_seal\n"
        "sealed -> sealed on queue_pop queue_empty\nsealed -> freed on queue_free\n");
  EXPECT_EQ(trace("", "--check queue.spec").status, 1);
  const std::string dom = dom_of("out/report.html");
  EXPECT_THAT(dom, HasSubstr("<title>Heddle: 1 violation</title>"));
  EXPECT_THAT(dom, HasSubstr("class=\"edge s1_2 lit\""));
  EXPECT_THAT(dom, HasSubstr("class=\"node s2 lit last\""));
  EXPECT_THAT(dom, HasSubstr(">sealed</text>"));
  EXPECT_THAT(dom, Not(::testing::ContainsRegex("(src|href)=\"http")));
}

}  // namespace

}  // namespace heddle::testing

#include <fmt/format.h>

#include "program.h"

namespace heddle::testing {
namespace {

using ::testing::Contains;
using ::testing::ContainsRegex;
using ::testing::Each;

class Scanned : public ProgramTest {
 protected:
  /// Returns the traces of one protocol, from an example that Debian ships.
  std::vector<std::string> follow(const char* header, const char* sources, const char* command,
                                  const char* protocol) {
    output_of(fmt::format(
        "heddle scan /usr/include/{} -o api.toml; doc=/usr/share/doc; for source in {}; do "
        "clang-19 -w $(heddle flags --api api.toml) $source -o $(basename $source .c) -lz "
        "-lsqlite3 -lpng -llzma -larchive -pthread; done; "
        "heddle run -o out --no-transformer -- sh -ec '{}' >/dev/null",
        header, sources, command));
    EXPECT_THAT(findings(), IsEmpty());
    EXPECT_EQ(run(fmt::format("heddle check out/{0}.json out/{0}.traces", protocol)).status, 0);
    return traces(protocol);
  }
};

TEST_F(Scanned, Zlib) {
  EXPECT_THAT(
      follow("zlib.h", "$doc/zlib1g-dev/examples/{zpipe,minigzip}.c",
             "./zpipe <box.c | ./zpipe -d; ./minigzip box.c; ./minigzip -d box.c.gz", "z_stream"),
      Each(ContainsRegex("^..flateInit_:OK .*flate:STREAM_END ..flateEnd:OK$")));
  EXPECT_THAT(traces("gzFile"), Each(ContainsRegex("^gzopen gz(read|write):POS.* gzclose:OK$")));
  EXPECT_THAT(read("api.toml"), ContainsRegex("deflateInit_ .*# the macro deflateInit\n"));
  EXPECT_THAT(read("api.toml"), HasSubstr("does not always make its call: gzgetc"));
}

TEST_F(Scanned, Sqlite) {
  EXPECT_THAT(follow("sqlite3.h", "misuses.c", "./misuses", "sqlite3_stmt"),
              Each(ContainsRegex(
                  "^sqlite3_prepare_v2:OK (sqlite3_step:(ROW|DONE) )*sqlite3_finalize:OK$")));
  EXPECT_THAT(traces("sqlite3"), Each(ContainsRegex("^sqlite3_open:OK .* sqlite3_close:OK$")));
}

TEST_F(Scanned, Png) {
  EXPECT_THAT(
      follow("png.h", "$doc/libpng-dev/examples/pngtest.c",
             "./pngtest /usr/share/doc/libpng-dev/examples/pngtest.png", "png_struct"),
      Each(ContainsRegex("^png_create_(read|write)_struct.* png_destroy_(read|write)_struct$")));
  EXPECT_THAT(traces("png_info"),
              Each(ContainsRegex("^png_create_info_struct .*png_destroy_[a-z]*_struct$")));
}

TEST_F(Scanned, Lzma) {
  EXPECT_THAT(follow("lzma.h", "$doc/liblzma-dev/examples/0[12]*.c",
                     "./01_compress_easy 1 <box.c >a.xz; ./02_decompress a.xz a.xz", "lzma_stream"),
              ::testing::AllOf(
                  ::testing::SizeIs(2),
                  Each(ContainsRegex("^lzma_[a-z]*_..coder:OK .*lzma_code:STREAM_END lzma_end$"))));
}

TEST_F(Scanned, Archive) {
  EXPECT_THAT(
      follow("archive.h", "$doc/libarchive-dev/examples/untar.c",
             "tar cf a.tar box.c box.h; ./untar -x -f a.tar", "archive"),
      ::testing::AllOf(
          ::testing::SizeIs(2),
          Each(ContainsRegex(
              "^archive_(read|write_disk)_new .*_close:OK archive_(read|write)_free:OK$"))));
}

TEST_F(Scanned, FlagsComeFromCompileCommands) {
  write("lib.h", "typedef struct T T;\n#ifdef ON\nT* t_new(void);\nvoid t_free(T*);\n#endif\n");
  write("compile_commands.json",
        fmt::format(R"([{{"directory": "{}", "file": "lib.c", "command": "cc -DON -c lib.c"}}])",
                    path("")));
  EXPECT_EQ(run("heddle scan lib.h -o api.toml").status, 2);
  output_of("heddle scan lib.h -p . -o api.toml; heddle scan lib.h -o same.toml -- -DON");
  EXPECT_THAT(read("api.toml"), HasSubstr("t_free = { object = \"arg0\", role = \"destroy\" }"));
  EXPECT_EQ(read("api.toml"), read("same.toml"));
}

class Cxx : public ProgramTest, public ::testing::WithParamInterface<const char*> {};

TEST_P(Cxx, ClassesGiveTheSameEventsHoweverTheyAreBuilt) {
  output_of(
      fmt::format("heddle scan shapes.h -o api.toml; {} -std=c++20 $(heddle flags --api api.toml) "
                  "shapes.cpp -o app",
                  GetParam()));
  ASSERT_EQ(trace("").status, 0);
  EXPECT_THAT(
      traces("Pen"),
      ElementsAre(
          "Pen operator_bool:TRUE raised:FALSE draw write:THROW name operator<< moved_from ~Pen",
          "move ... ~Pen", "Pen draw write ~Pen"));
  EXPECT_THAT(traces("Bag"), ElementsAre("Bag put ~Bag"));
  EXPECT_THAT(read("api.toml"), ContainsRegex("without a call[^:]*: .*Point"));
}

TEST_P(Cxx, AFileStreamIsOneObjectThroughAllItsBases) {
  output_of(fmt::format("{} $(heddle flags --api fstream) streams.cpp -o app", GetParam()));
  ASSERT_EQ(trace("").status, 0);
  EXPECT_THAT(traces("ofstream"), ElementsAre("construct_open operator<< operator<< destroy"));
  EXPECT_THAT(traces("ifstream"), ElementsAre("construct_open operator>> eof:TRUE close destroy"));
  EXPECT_THAT(traces("fstream"), ElementsAre("construct open put destroy"));
}

INSTANTIATE_TEST_SUITE_P(Builds, Cxx,
                         ::testing::Values("clang++-19 -O0", "clang++-19 -O2 -flto",
                                           "clang++-22 -O2"));

using Misuses = ProgramTest;

TEST_F(Misuses, EachIsCaughtAtItsLineByModelsOfCorrectRuns) {
  output_of(
      "clang-19 -O1 -w $(heddle flags --api sqlite --api zlib --api stdio --api pthread --api "
      "posix) misuses.c -lz -lsqlite3 -o app; "
      "heddle run -o good --no-transformer -- ./app");
  EXPECT_THAT(findings("good/findings.jsonl"), IsEmpty());
  const std::string models = "$(printf -- '--check %s ' good/*.json)";
  EXPECT_EQ(trace("", models).status, 0);
  EXPECT_THAT(findings(), IsEmpty());
  for (const std::string fault : {"step", "inflate", "fclose", "unlock", "close"}) {
    EXPECT_NE(trace(fault, models).status, 0) << fault;
    EXPECT_THAT(findings(), Contains(ContainsRegex("^(violation|leak) [^ ]* " +
                                                   place_of("misuses.c", fault) + " x1$")));
  }
}

TEST_F(Misuses, ReferencesAndChildrenAreCounted) {
  output_of(
      R"(sed -i '/^box_new /a hold = { object = "arg0", role = "retain" }\nlet_go = { object = "arg0", role = "release" }' box.toml
               printf '[protocol.child.calls]\nchild_of = { object = "return", role = "create", parent = "arg0" }\nchild_end = { object = "arg0", role = "destroy" }' >>box.toml)");
  build("families.c");
  EXPECT_EQ(trace("").status, 1);
  EXPECT_THAT(traces(), Contains("new empty:TRUE let_go empty:TRUE"));
  EXPECT_THAT(findings(), UnorderedElementsAre(
                              "violation empty:TRUE " + place_of("families.c", "released") + " x1",
                              "violation free " + place_of("families.c", "orphans") + " x1"));
}

TEST_F(Misuses, ACallWhoseDescriptionHasChangedIsNotJudged) {
  build("calls.c");
  trace("values");
  output_of(R"(mv out/box.json .; sed -i 's/outcome = "bool"/outcome = "zero"/' box.toml)");
  build("calls.c");
  for (const Outcome& outcome :
       {trace("values", "--check box.json --fail-on novel,violation"),
        run("heddle check box.json out/box.traces --fail-on novel,violation")}) {
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.err, HasSubstr("empty is described otherwise"));
  }
}

}  // namespace
}  // namespace heddle::testing
